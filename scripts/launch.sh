# shellcheck shell=bash disable=SC2154
# Finds a JDK and starts Firn from $build, the folder that holds lib/ and native/.

fail() {
  echo "firn: $*" >&2
  exit 1
}

# Sets $java, its folder $jdk, $about and $java_version, and the $java_flags that every JVM needs.
find_java() {
  local advice="install JDK 17 or later, or point JAVA_HOME at one"
  if [[ -n ${JAVA_HOME:-} ]]; then
    java=$JAVA_HOME/bin/java
    [[ -x $java ]] || fail "JAVA_HOME is $JAVA_HOME, which has no bin/java; $advice"
  else
    java=$(command -v java) || fail "no java on the PATH; $advice"
  fi
  # Reading the release file saves starting a JVM.
  jdk=$(readlink -f "$java")
  jdk=${jdk%/*/*}
  if [[ -r $jdk/release ]]; then about=$(<"$jdk/release"); else about=$("$java" -version 2>&1 || true); fi
  local pattern='(JAVA_VERSION=|version )"(1\.)?([0-9]+)'
  [[ $about =~ $pattern ]] || fail "$java does not tell its version; $advice"
  java_version=${BASH_REMATCH[3]}
  ((java_version >= 17)) || fail "$java is Java $java_version; $advice"

  # The JVM's own warnings would otherwise go to standard output, among the results.
  java_flags=(-Xlog:disable -Xlog:all=warning:stderr -Dfile.encoding=UTF-8)
  ((java_version < 22)) || java_flags+=(--enable-native-access=ALL-UNNAMED -Djdk.console=java.base)
  ((java_version < 23)) || java_flags+=(--sun-misc-unsafe-memory-access=allow)

  # In an ASCII or missing locale the JVM garbles other characters in arguments and file names.
  if [[ $OSTYPE != darwin* ]]; then
    case $(locale charmap 2>&1) in
      *ANSI_X3* | *ASCII* | *locale*) export LC_ALL=C.UTF-8 ;;
    esac
  fi
}

# Sets $class_path to the jars that match the patterns. An archive fits only one order of them.
list_jars() {
  local LC_ALL=C IFS=: pattern jars=()
  for pattern; do
    # shellcheck disable=SC2206
    jars+=("$build"/lib/$pattern.jar)
  done
  class_path=${jars[*]}
}

# Sets $flags, $collector and $class_path for the "server" or a "client".
choose_jvm() {
  flags=("${java_flags[@]}" "-Djava.library.path=$build/native" "-Dorg.sqlite.lib.path=$build/native")
  if [[ $1 == server ]]; then
    flags+=(--add-opens=java.base/java.nio=ALL-UNNAMED -Darrow.enable_unsafe_memory_access=true)
    flags+=(-XX:+ExitOnOutOfMemoryError)
    # Lets long queries give way to large loads, and those to the rest.
    # The JVM would warn that it cannot also raise priorities.
    flags+=(-XX:ThreadPriorityPolicy=1 -XX:-PrintWarnings -XX:JavaPriority1_To_OSPriority=12)
    flags+=(-XX:JavaPriority2_To_OSPriority=6 -XX:JavaPriority{9,10}_To_OSPriority=0)
    # The compiler shares the cores with the first loads, so it inlines less.
    flags+=(-XX:FreqInlineSize=120 -XX:MaxRecursiveInlineLevel=0 -XX:MaxInlineLevel=9 -XX:InlineSmallCode=1000)
    # Loading classes is no reason to collect garbage.
    flags+=(-XX:MetaspaceSize=128m)
    collector=-XX:+UseParallelGC
    list_jars '*'
  else
    flags+=(-XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xmn32m)
    collector=-XX:+UseSerialGC
    # The JDK opens every jar to look for its own plug-ins, so a client gets only these.
    list_jars 'firn-server-*' '*.firn-core-*' '*.picocli-*' '*.jackson-core-2*' 'com.google.guava.*' 'commons-io.*' 'org.jline.*'
  fi
}

# Fills $archives with the classes that a rehearsal loads, parsed and verified. Without them Firn
# only starts later, so a failure is left in the log there and is not tried again.
archive_classes() (
  echo "firn: preparing quick starts with this JDK; this happens once" >&2
  work=$archives/work
  trap 'rm -rf "$archives"; exit 130' INT TERM HUP
  mkdir "$work"
  exec &>"$archives/log" </dev/null
  choose_jvm client
  client=("$java" "${flags[@]}" "$collector" "-XX:DumpLoadedClassList=$work/client" -cp "$class_path")
  choose_jvm server
  if CLASSPATH=$class_path "$java" "${flags[@]}" "$collector" -Xmx512m -XX:TieredStopAtLevel=1 \
    "-XX:DumpLoadedClassList=$work/server" io.firn.server.cli.Rehearsal "$work" "${client[@]}"; then
    for kind in client server; do
      choose_jvm "$kind"
      # It appears whole, since a JVM would crash on half of one.
      CLASSPATH=$class_path "$java" "${flags[@]}" -Xmx512m -Xshare:dump \
        "-XX:SharedClassListFile=$work/$kind" "-XX:SharedArchiveFile=$work/$kind.jsa" &&
        sync "$work/$kind.jsa" && mv "$work/$kind.jsa" "$archives"
    done
  fi
  rm -rf "$work"
)

# Becomes the JVM that runs the command line.
launch() {
  local kind=server overrides=${FIRN_JAVA_OPTS:-} archives screens='' descriptor
  [[ ${1:-} != sql && ${1:-} != load ]] || kind=client

  # An archive fits one JDK, one set of jars in one place, and the class paths of this script.
  # A JVM that is given another runs correctly, but slower than with none.
  archives=$({
    echo "$jdk $about $build $(<"${BASH_SOURCE[0]}")"
    date -r "$jdk/lib/modules" +%s || true
    date -r "$build"/lib/firn-server-*.jar +%s || true
  } 2>/dev/null | cksum)
  archives=$build/archives/${archives%% *}
  if [[ ! -d $archives ]] && { mkdir -p "${archives%/*}" && mkdir "$archives"; } 2>/dev/null; then
    archive_classes || (($? != 130)) || exit 130
  fi

  choose_jvm "$kind"
  [[ ! -r $archives/$kind.jsa ]] || flags+=("-XX:SharedArchiveFile=$archives/$kind.jsa" '-Xlog:cds*=off:stderr')
  for descriptor in 0 1 2; do
    [[ ! -t $descriptor ]] || screens=$screens$descriptor
  done
  # The shell also reads the SQL parser's tables.
  [[ ${1:-} != sql || $screens != 01* ]] || class_path+=":$build/lib/*"
  if [[ ${1:-} == serve || ${1:-} == demo ]] && [[ ! $overrides =~ -Xm[sx]|RAMPercentage|HeapSize ]]; then
    flags+=(-Xms768m -Xmx768m)
  fi
  # The JVM takes the last of two values for a flag, but refuses two collectors.
  [[ $overrides =~ \+Use(G1|Z|Serial|Parallel|Shenandoah)GC ]] || flags+=("$collector")

  set -f # the overrides are split into words, but are no file patterns
  # shellcheck disable=SC2086
  CLASSPATH=$class_path exec "$java" "${flags[@]}" "-Dfirn.screens=$screens" $overrides io.firn.server.cli.Main "$@"
}
