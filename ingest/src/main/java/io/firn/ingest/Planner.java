package io.firn.ingest;

import com.google.common.collect.Maps;
import io.firn.catalog.Ledger;
import io.firn.catalog.Ledger.FileEntry;
import io.firn.catalog.Load;
import io.firn.catalog.LoadedContent;
import io.firn.catalog.Table;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.LoadOptions;
import io.firn.core.RowOrigin;
import io.firn.typeinfer.format.Layout;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;

/** The rules for a file or request that is seen again. */
final class Planner {
  private final Services services;
  private final Table table;
  private final Input input;
  private final Reading.Opener opener;
  private final Recipe recipe;
  private final RowOrigin origin;

  Planner(
      Services services,
      Table table,
      Input input,
      Reading.Opener opener,
      Recipe recipe,
      RowOrigin origin) {
    this.recipe = recipe;
    this.origin = origin;
    this.services = services;
    this.table = table;
    this.input = input;
    this.opener = opener;
  }

  Plan forRows(Optional<String> usedKey) throws IOException {
    Optional<Ledger.Answer> earlier =
        usedKey.flatMap(key -> services.catalog().ledger().answer(table, key));
    if (earlier.isEmpty()) {
      return Plan.Read.all(Load.Change.NEW);
    }
    String bodyHash =
        survey(List.of(), Optional.empty(), Optional.empty()).fingerprint().bodyHash();
    return new Plan.Answered(repeat(table, earlier.get(), bodyHash));
  }

  /** What a request is told whose key has an answer already. */
  static LoadResult repeat(Table table, Ledger.Answer answer, String bodyHash) {
    if (!bodyHash.equals(answer.bodyHash())) {
      throw new FirnException(
          ErrorCode.IDEMPOTENCY_CONFLICT,
          "This Idempotency-Key was used for other records in table "
              + table.name()
              + "; nothing was loaded. Use a new key");
    }
    return LoadResult.of(answer.load(), answer.firstRejects());
  }

  Plan forAppend(Upload.Append append) {
    if (services
        .catalog()
        .channels()
        .find(table, append.channel())
        .filter(channel -> channel.turn().equals(append.turn()))
        .isEmpty()) {
      throw notItsTurn(append.channel());
    }
    return Plan.Read.all(Load.Change.NEW);
  }

  static FirnException notItsTurn(String channel) {
    return new FirnException(
        ErrorCode.STALE_CONTINUATION_TOKEN_SEQUENCER,
        "The continuation token is not the current one of channel "
            + channel
            + "; nothing was loaded. Open the channel again, and go on from its offset token");
  }

  private Survey survey(
      List<LoadedContent> contents, Optional<Layout.Stored> layout, Optional<Recipe> shapedBy)
      throws IOException {
    List<Long> counts = contents.stream().map(LoadedContent::records).toList();
    return new Survey(counts, shapedBy, origin).run(opener, layout, input.mayGrow(), services);
  }

  private boolean replaces() {
    return recipe.options().onChangedFile() == LoadOptions.OnChangedFile.REPLACE;
  }

  Plan forFile(FileEntry entry) throws IOException {
    if (table.isHybrid()) {
      recipe.options().requireFitForHybrid();
    }
    if (entry.contents().isEmpty()) {
      return Plan.Read.all(Load.Change.NEW);
    }
    if (recipe.options().force()) {
      return Plan.Read.all(replaces() ? Load.Change.REPLACED : Load.Change.FORCED);
    }
    input.keepForRereading();
    List<LoadedContent> contents = entry.contents();
    Survey current = survey(contents, Optional.empty(), Optional.empty());
    Optional<Plan> known = compare(current, contents);
    // Under other options, or detected differently, the same bytes would look like other records.
    for (Layout.Stored layout :
        contents.stream()
            .map(content -> Layout.Stored.decode(content.layout()))
            .distinct()
            .toList()) {
      if (known.isEmpty() && !layout.equals(current.layout())) {
        known = compareAsReadBefore(layout, contents);
      }
    }
    if (known.isPresent()) {
      return known.get();
    }
    return recipe.options().onChangedFile() == LoadOptions.OnChangedFile.SKIP
        ? new Plan.PassOver()
        : Plan.Read.all(replaces() ? Load.Change.REPLACED : Load.Change.CHANGED);
  }

  private Optional<Plan> compareAsReadBefore(Layout.Stored layout, List<LoadedContent> contents)
      throws IOException {
    try {
      return compare(survey(contents, Optional.of(layout), Optional.empty()), contents);
    } catch (FirnException e) {
      if (Reading.isFaultOfContent(e)) {
        return Optional.empty(); // an array read as one record, say
      }
      throw e;
    }
  }

  /** Empty if the file is neither one of these contents, nor a beginning or continuation of one. */
  private Optional<Plan> compare(Survey survey, List<LoadedContent> contents) throws IOException {
    Set<Long> continued = new HashSet<>();
    contents.forEach(content -> content.continuesLoadId().ifPresent(continued::add));
    List<LoadedContent> latest =
        contents.stream().filter(content -> !continued.contains(content.loadId())).toList();
    boolean identical =
        !survey.cut()
            && (replaces() ? latest : contents)
                .stream()
                    .anyMatch(
                        content ->
                            content.records() == survey.fingerprint().records()
                                && survey.endOf(content).isPresent());
    if (identical || isStartOfAny(latest, survey, contents)) {
      return Optional.of(new Plan.Skip(survey.cut()));
    }
    return latest.stream()
        .filter(content -> survey.endOf(content).isPresent())
        .max(Comparator.comparingLong(LoadedContent::records))
        .map(
            start ->
                new Plan.Read(
                    Load.Change.GROWN,
                    survey.endOf(start).orElseThrow(),
                    OptionalLong.of(start.loadId()),
                    Optional.of(survey.layout())));
  }

  /**
   * No hash of a whole can vouch for each of its beginnings, so these are compared with the rows.
   */
  private boolean isStartOfAny(
      List<LoadedContent> latest, Survey survey, List<LoadedContent> contents) throws IOException {
    Fingerprint seen = survey.fingerprint();
    if (seen.records() == 0) {
      return !survey.cut();
    }
    if (replaces() && !survey.cut()) {
      return false;
    }
    List<LoadedContent> longer =
        latest.stream()
            .filter(
                content ->
                    content.records() > seen.records()
                        && content.firstRecordHash() == seen.firstRecordHash())
            .toList();
    Map<Long, LoadedContent> byLoad = Maps.uniqueIndex(contents, LoadedContent::loadId);
    for (LoadedContent content : longer) {
      if (matches(survey, lineage(content, byLoad))) {
        return true;
      }
    }
    return false;
  }

  /** Rows that were deleted or updated are left out on both sides, so that they do not return. */
  private boolean matches(Survey survey, NavigableSet<Long> loadIds) throws IOException {
    long records = survey.fingerprint().records();
    StoredRows stored = new StoredRows(services, table, loadIds, records, recipe.shapes());
    if (stored.isEmpty() && stored.mayBeChanged()) {
      if (records == 1 || survey.cut()) {
        return true;
      }
      throw new FirnException(
          ErrorCode.MALFORMED_INPUT,
          "The file starts as it did when it was loaded and is shorter now, and the rows that would tell whether it has new records were deleted or updated; load it with FORCE or under another name");
    }
    if (!stored.mayBeChanged() && !recipe.shapes()) {
      return stored.sum() == survey.rowSum();
    }
    Survey again = new Survey(List.of(), Optional.of(recipe).filter(Recipe::shapes), origin);
    if (stored.mayBeChanged()) {
      again.sumOnly(stored::has);
    }
    return stored.sum()
        == again.run(opener, Optional.of(survey.layout()), input.mayGrow(), services).rowSum();
  }

  /** The loads that together brought this content. */
  private static NavigableSet<Long> lineage(LoadedContent last, Map<Long, LoadedContent> byLoad) {
    NavigableSet<Long> loadIds = new TreeSet<>();
    LoadedContent content = last;
    while (content != null && loadIds.add(content.loadId())) {
      content =
          content.continuesLoadId().isPresent()
              ? byLoad.get(content.continuesLoadId().getAsLong())
              : null;
    }
    return loadIds;
  }
}
