package io.firn.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firn.core.FirnException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalObjectStoreTest extends ObjectStoreContract {
  @TempDir Path folder;
  private LocalObjectStore store;

  @BeforeEach
  void createStore() {
    store = new LocalObjectStore(folder.resolve("new/store"));
  }

  @Override
  ObjectStore store() {
    return store;
  }

  @Test
  void anObjectIsNeverReplaced() {
    put("a");
    assertThatThrownBy(() -> put("a")).isInstanceOf(FirnException.class);
    assertThat(store.localPath("a")).hasContent("a");
  }

  @Test
  void aFolderGoesWithItsLastObject() {
    put("a/b");
    store.delete("a/b");
    assertThat(folder.resolve("new/store")).isEmptyDirectory();
  }
}
