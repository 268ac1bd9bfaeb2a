// Writes that fail or are cut short, and text as people save it.

#include "platform/files.h"

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

#include "end_to_end/shell.h"

namespace sheen::test {
namespace {

class Files : public ShellTest {
 protected:
  // Returns the status of a process that does nothing else.
  template <class Action>
  static int in_child(const Action& action) {
    const pid_t child = fork();
    if (child == 0) {
      try {
        action();
      } catch (const std::exception&) {
        _exit(1);
      }
      _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return status;
  }

  // Root may write anywhere.
  template <class Action>
  static int without_privileges(const Action& action) {
    return in_child([&] {
      if (geteuid() == 0 && (setgid(nobody) != 0 || setuid(nobody) != 0)) _exit(2);
      action();
    });
  }

  static constexpr uid_t nobody = 65534;
};

TEST_F(Files, AProcessKilledWhileWritingLeavesTheOldFileAndNoOther) {
  write("old.spv", "old");
  for (const char* name : {"old.spv", "new.spv"}) {
    const int status = in_child([&] {
      const rlimit ten_bytes{10, 10};
      setrlimit(RLIMIT_FSIZE, &ten_bytes);
      std::signal(SIGXFSZ, [](int) { std::raise(SIGKILL); });
      write_file(path(name), std::string(100, 'x'));
    });
    EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) << status;
    EXPECT_EQ(files_in("."), "old.spv ");
    EXPECT_EQ(read("old.spv"), "old");
  }
}

TEST_F(Files, NoneIsReplacedIfOneIsInAReadOnlyFolderOrOnAFullDisk) {
  write("open/a.spv", "old");
  write("closed/b.spv", "old");
  run("chmod 755 . && chmod 777 open && chmod 666 open/a.spv && chmod 444 closed/b.spv && chmod 555 closed");
  for (const std::string& other :
       {path("closed/b.spv").string(), path("closed/c.spv").string(), std::string("/dev/full")}) {
    const int status = without_privileges([&] { write_files({{path("open/a.spv"), "new"}, {other, "new"}}); });
    EXPECT_TRUE(WIFEXITED(status) && WEXITSTATUS(status) == 1) << status;
    EXPECT_EQ(files_in("."), "closed/b.spv open/a.spv ");
    EXPECT_EQ(read("open/a.spv") + read("closed/b.spv"), "oldold");
  }
  run("chmod 755 closed");
}

TEST_F(Files, AWritableFileInAReadOnlyFolderIsWrittenInPlace) {
  write("closed/a.spv", "old and long");
  run("chmod 755 . && chmod 666 closed/a.spv && chmod 555 closed");
  EXPECT_EQ(without_privileges([&] { write_file(path("closed/a.spv"), "new"); }), 0);
  EXPECT_EQ(read("closed/a.spv"), "new");
  run("chmod 755 closed");
}

TEST_F(Files, AReadOnlyFileIsRefusedEvenInAWritableFolder) {
  write("a.spv", "old");
  run("chmod 777 . && chmod 444 a.spv && ln -s a.spv link.spv");
  for (const char* name : {"a.spv", "link.spv"}) {
    EXPECT_EQ(WEXITSTATUS(without_privileges([&] { write_file(path(name), "new"); })), 1);
  }
  EXPECT_EQ(read("a.spv"), "old");
  EXPECT_EQ(files_in("."), "a.spv link.spv ");
}

TEST_F(Files, AFileKeepsItsOwnerAndMode) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can make files of two owners";
  write("roots.spv", "old");
  write("nobodys.spv", "old");
  run("chmod 1777 . && chmod 666 roots.spv && chmod 600 nobodys.spv && chown 65534:65534 nobodys.spv");
  write_file(path("nobodys.spv"), "new");
  EXPECT_EQ(without_privileges([&] { write_file(path("roots.spv"), "new"); }), 0);
  EXPECT_EQ(run("stat -c '%u %a' nobodys.spv roots.spv && cat *.spv"), "65534 600\n0 666\nnewnew");
  EXPECT_EQ(files_in("."), "nobodys.spv roots.spv ");
}

TEST_F(Files, EveryHardLinkGetsTheNewContentsOrKeepsTheOld) {
  write("a.spv", "old and long");
  run("ln a.spv b.spv");
  write_file(path("a.spv"), "new");
  EXPECT_EQ(read("b.spv"), "new");
  EXPECT_THROW(write_files({{path("a.spv"), "one"}, {path("b.spv"), "two"}}), std::exception);
  const int status = in_child([&] {
    const rlimit ten_bytes{10, 10};
    setrlimit(RLIMIT_FSIZE, &ten_bytes);
    write_file(path("a.spv"), std::string(100, 'x'));
  });
  EXPECT_TRUE(WIFEXITED(status) && WEXITSTATUS(status) == 1) << status;
  EXPECT_EQ(read("b.spv"), "new");
}

TEST_F(Files, EveryProgramReplacesWhatADescriptorHolds) {
  write("a.spvasm", "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n");
  run("sheen opt a.spvasm -o a.spv && ln -s /dev/fd descriptors");
  for (const char* program : {"sheen opt", "sheen-spirv-opt -O", "sheen-glslc"}) {
    for (const char* output : {"/dev/fd/3", "/proc/self/fd/3", "descriptors/3", "/dev/stdout >&3"}) {
      write("out", std::string(1000, 'x'));
      run(std::string("exec 3<>out 4<out; p='") + program + "'; $p a.spv -o wanted && $p a.spv -o " + output +
          " && cmp wanted - <&4");
    }
  }
}

TEST_F(Files, AnOversizedFileOrHlslIsNamedAsSuch) {
  run("truncate -s 1025M huge.spv");
  EXPECT_TRUE(holds(run("sheen opt huge.spv -o a.spv", 1), "larger than the limit of 1024 MiB"));
  write("a.frag", "float4 main() : SV_Target { return 1; }\n");
  EXPECT_TRUE(holds(run("sheen opt a.frag -o a.spv", 1), "looks like HLSL"));
  write("b.frag", "// Was float4 main() : SV_Target\nvoid main() {}\n");
  EXPECT_EQ(run("sheen opt b.frag -o b.spv"), "");
}

TEST_F(Files, EachTextFormatMeansTheSameHoweverItWasSaved) {
  struct Sample {
    std::string name;
    std::string comment;  // how one starts, if it has any
    std::string command;  // that prints a result for the file "$f"
  };
  run(R"(cp -r ")" SHEEN_TESTS_DIR R"(/../examples" 'dé jà' && cd 'dé jà' && sheen opt -O0 tint.frag -o tint.spvasm &&
         sheen opt -O0 tint.frag -o tint.sir && echo '#version 460
         #extension GL_EXT_ray_tracing : require
         void main() {}' >a.rgen && echo '{"sheen_pipeline": 1, "recursion_depth": 1,
          "shaders": {"a": "a.rgen"}, "groups": [{"raygen": "a"}]}' >rays.json)");
  for (const auto& [name, comment, command] : std::vector<Sample>{
           {"tint.frag", "//", R"(sheen print "$f")"},
           {"tint.spvasm", ";", R"(sheen print "$f")"},
           {"tint.sir", "//", R"(sheen print - <"$f")"},
           {"squares.amber", "#", R"(sheen test "$f" | tail -1)"},
           {"rays.json", "", R"(sheen rt fuse "$f" -o fused.spv && sheen print fused.spv)"},
       }) {
    std::string saved = "\xEF\xBB\xBF";
    for (const char letter : read("dé jà/" + name)) saved += letter == '\n' ? "\r\n\t" : std::string(1, letter);
    saved += comment.empty() ? "" : comment + " naïve 着色器";
    std::string shouted = name;
    for (char& letter : shouted) letter = letter == '.' ? letter : static_cast<char>(letter - 'a' + 'A');
    write("dé jà/" + shouted, saved);
    EXPECT_EQ(run(std::string("f='dé jà/").append(shouted).append("'; ").append(command)),
              run(std::string("cd 'dé jà'; f=").append(name).append("; ").append(command)));
  }
}

}  // namespace
}  // namespace sheen::test
