// What is read from cicc's files to share PTX, and the estimate of the time left.
#include <cstdlib>
#include <gtest/gtest.h>

#include "compilers/attributes.hpp"
#include "compilers/device_code.hpp"
#include "compilers/ptx_text.hpp"
#include "compilers/python_text.hpp"
#include "stages/forecast.hpp"

namespace relctl {
namespace {

std::string rewritten(const std::string& ptx, HeaderPositions positions = HeaderPositions::fixed) {
    return stable_ptx(ptx,
                      {.positions = positions,
                       .is_dependency = [](const std::string& path) { return path.starts_with("/torch"); },
                       .stub = R"("own$7")"});
}

constexpr const char* ptx_with_lines =
    "\t.loc\t2 5 1\n"
    "\t.loc\t1 40 3, function_name f, inlined_at 2 5 1\n"
    "\t.loc\t3 9 2, function_name g, inlined_at 1 40 3\n"
    "\t.file\t1 \"/torch/a.h\"\n"
    "\t.file\t2 \"/src/k.cu\"\n"
    "\t.file\t3 \"/torch/b.h\"\n";

constexpr const char* device_text = R"(# 1 "a.h"
struct Used;
struct Spare { int SPARE; };
enum Mode { slow, fast = 2 };
struct Used { int (*member)[2]; };
typedef struct Used Alias;
static __device__ int (*pointer)[4];
___device__(static  __no_sc__) int spare(int (*x)[2]){ return SPARE; }
__asm__(".align 2");
# 7 "k.cu"
__global__ __var_used__ void kernel(Alias *x){ int __T12;
#pragma unroll 2
for (;;) __T12 = fast + **pointer + sizeof("}");
# 9 "k.cu"
}
)";

std::string hash_with(const std::string& old_text, const std::string& new_text) {
    const std::string text = replace_all(device_text, old_text, new_text);
    return reachable_device_code(text, ".visible .entry kernel(\n").value_or(DeviceCode()).hash;
}

std::optional<std::string> hash_beside_python(const std::string& header, const std::string& own) {
    return text_without_python(
               "# 1 \"k.cu\"\ntypedef struct int char enum namespace using extern\n# 1 "
               "\"/include/python3.12/Python.h\" 1\n" +
               header + "\n# 2 \"k.cu\" 2\n" + own + "\n")
        .transform([](const TextWithoutPython& text) { return text.hash; });
}

class Forecasts : public testing::Test {
protected:
    void SetUp() override {
        setenv("RELCTL_CACHE_DIR", folder_.c_str(), 1);  // NOLINT(concurrency-mt-unsafe)
    }
    void TearDown() override { remove_tree(folder_); }

    static void run(Forecast& forecast, const std::string& core, const StageName& name, double seconds) {
        forecast.expect(core, name);
        forecast.record(name, {.seconds = seconds});
        forecast.mark_done(core, name, false);
    }

    const fs::path folder_ = fs::temp_directory_path() / ("relctl-" + random_suffix());
};

}  // namespace

TEST(StablePtx, PutsDependenciesOnOneLineAndKeepsTheRest) {
    EXPECT_EQ(rewritten(ptx_with_lines),
              "\t.loc\t2 5 1\n"
              "\t.loc\t1 1 1, function_name f, inlined_at 2 5 1\n"
              "\t.loc\t1 1 0, function_name g, inlined_at 1 1 1\n"
              "\t.file\t1 \"<dependency>\", 1, 1\n"
              "\t.file\t2 \"/src/k.cu\", 1, 1\n");
    EXPECT_EQ(rewritten(ptx_with_lines, HeaderPositions::kept),
              replace_all(ptx_with_lines, "\"\n", "\", 1, 1\n"));
}

TEST(StablePtx, RenumbersOnlyWhatNoOneElseNames) {
    const auto ptx = [](const std::string& first, const std::string& second) {
        return ".global .b8 " + first + "[2];\n.global .b8 " + second + "[2];\n.global .u32 own$7;\n" +
               ".visible .global .u32 seen$9;\nmov.u64 %rd1, " + second + ";\n";
    };
    EXPECT_EQ(rewritten(ptx("$str$1", "$str$12")), ptx("$str", "$str$1"));
}

TEST(StablePtx, SortsTheVariablesOfNewTargetsThatNameNoOther) {
    const std::string rest = ".global .u64 c = generic(b);\n.global .u32 a0;\n";
    const std::string sorted = ".global .u32 a;\n.global .u32 b = 1;\n" + rest;
    const std::string unsorted = ".global .u32 b = 1;\n.global .u32 a;\n" + rest;
    EXPECT_EQ(rewritten("\n.target sm_120\n" + unsorted), "\n.target sm_120\n" + sorted);
    EXPECT_EQ(rewritten("\n.target sm_90\n" + unsorted), "\n.target sm_90\n" + unsorted);
}

TEST(DeviceCode, HasAllThatAKernelReaches) {
    const std::map<std::string, std::string> changes{
        {"fast = 2", "fast = 3"}, {"member)[2]", "member)[3]"},          {"pointer)[4]", "pointer)[5]"},
        {"unroll 2", "unroll 4"}, {"Alias *x", "Alias *__restrict__ x"}, {"\"}\"", "\"} \""}};
    for (const auto& [from, to] : changes) EXPECT_NE(hash_with(from, to), hash_with("@", "")) << to;
}

TEST(DeviceCode, HasNothingElse) {
    const std::map<std::string, std::string> changes{
        {"SPARE", "OTHER"}, {"__T12", "__T99"}, {"# 9", "# 90"}, {"__asm__(\".align 2\");", ""}};
    for (const auto& [from, to] : changes) EXPECT_EQ(hash_with(from, to), hash_with("@", "")) << from;
}

TEST(DeviceCode, IsNotKnownIfTheTextIsNotUnderstood) {
    EXPECT_EQ(hash_with("void kernel", "void other"), "");
    EXPECT_EQ(hash_with("SPARE; };", "SPARE;"), "");
}

TEST(RareAttributes, MakeTheirDeclarationCountByItsTextOrLeaveItNoKey) {
    const auto found = [](const std::string& line) {
        const auto text = text_with_rare_attributes(
            "# 10 \"k.cu\"\nvoid f() {\n" + line + "\n}\n[[cold]] void g();\n", {{"k.cu", 10, 12}});
        return text.value_or("no key: " + text.error_or(""));
    };
    EXPECT_EQ(found("[[gnu::packed]] a;"), "void f() {\n[[gnu::packed]] a;\n}\n");
    EXPECT_EQ(found("[[unlikely]] a;"), "no key: unlikely");
    EXPECT_EQ(found("__attribute__((unused, assume(a)));"), "no key: assume");
    EXPECT_EQ(found("#pragma new"), "no key: #pragma new");
    for (const char* line : {"[[gnu::aligned(sizeof(a))]] b;", "#pragma unroll", "a[b[c]];"})
        EXPECT_EQ(found(line), "") << line;
}

TEST(TextWithoutPython, IsTheSameForEveryPython) {
    EXPECT_TRUE(hash_beside_python("int one;", "int py = 1; char* a = \"PyTorch\";"));
    EXPECT_EQ(hash_beside_python("int one;", "int a;"), hash_beside_python("int two;", "int a;"));
    EXPECT_NE(hash_beside_python("int one;", "int a;"), hash_beside_python("int one;", "int b;"));
}

TEST(TextWithoutPython, HasTorchsBindingsAndNoNameOfTheirs) {
    const auto with_binding = [](const std::string& text, const std::string& own) {
        return hash_beside_python("", "# 1 \"/torch/include/torch/csrc/a.h\" 1\nnamespace torch { " + text +
                                          " }\n# 3 \"k.cu\" 2\n" + own);
    };
    EXPECT_TRUE(with_binding("struct Held { PyObject member; };", "int member;"));
    EXPECT_FALSE(with_binding("struct Held { PyObject member; };", "Held a;"));
    EXPECT_EQ(with_binding("int f() { return 12; }", ""), with_binding("int f() { return 13; }", ""));
    EXPECT_NE(with_binding("constexpr int f() { return 12; }", ""),
              with_binding("constexpr int f() { return 13; }", ""));
    EXPECT_NE(with_binding("enum { a = 12 };", ""), with_binding("enum { a = 13 };", ""));
}

TEST(TextWithoutPython, IsNotKnownIfKernelsCouldDependOnPython) {
    for (const char* own : {"PyObject a;", "_PyTime_t a;", "py::int_ a;", "using namespace py;", "_frame a;",
                            "allocfunc a;", "int a = RED;"})
        EXPECT_FALSE(hash_beside_python(
            "extern \"C\" { struct _frame; typedef int (*allocfunc)(int); enum { RED }; }", own))
            << own;
    EXPECT_FALSE(hash_beside_python("__attribute__((device)) int a;", ""));
}

TEST_F(Forecasts, GoByTheSameFilesOtherTargets) {
    Forecast forecast(folder_);
    run(forecast, "a", {"small.cu", "compute_80"}, 1);
    forecast.expect("a", {"large.cu", "compute_90"});
    EXPECT_EQ(forecast.seconds_left({}, 1), std::nullopt);
    run(forecast, "a", {"large.cu", "compute_80"}, 100);
    EXPECT_EQ(forecast.seconds_left({{"large.cu compute_90", 30}}, 8), 70);
}

TEST_F(Forecasts, GiveNoFigureUntilThreeFilesAreTimed) {
    Forecast forecast(folder_);
    forecast.expect("a", {"bindings.cpp", "host code"});
    EXPECT_EQ(forecast.seconds_left({{"bindings.cpp host code", 8}}, 1), std::nullopt);
    run(forecast, "a", {"bindings.cpp", "host code"}, 1);
    forecast.expect("a", {"last.cu", "compute_90"});
    for (const char* file : {"a.cu", "b.cu", "c.cu"}) {
        EXPECT_EQ(forecast.seconds_left({}, 1), std::nullopt) << file;
        run(forecast, "a", {file, "compute_90"}, 60);
    }
    EXPECT_EQ(forecast.seconds_left({}, 1), 60);
    EXPECT_FALSE(forecast.knows_all_files());
    forecast.finish("a");
    EXPECT_TRUE(Forecast(folder_).knows_all_files());
}

TEST_F(Forecasts, ExpectANewCoreToShareKernels) {
    Forecast earlier(folder_);
    run(earlier, "old", {"a.cu", "compute_90"}, 100);
    earlier.finish("old");
    for (const auto& [core, seconds] : std::map<std::string, double>{{"new", 10}, {"old", 100}}) {
        Forecast forecast(folder_);
        forecast.expect(core, {"a.cu", "compute_90"});
        EXPECT_DOUBLE_EQ(forecast.seconds_left({}, 1).value(), seconds) << core;
    }
}

TEST_F(Forecasts, CountFilesAndCoresThatHaveNotStarted) {
    Forecast forecast(folder_);
    const auto build = [&](const std::string& core) {
        for (const char* file : {"a.cpp", "b.cpp", "c.cpp"}) run(forecast, core, {file, "host code"}, 10);
    };
    forecast.expect_files("a", 7);
    run(forecast, "a", {"first.cu", "front end"}, 10);
    EXPECT_EQ(forecast.seconds_left({}, 2), std::nullopt);
    build("a");
    EXPECT_EQ(forecast.seconds_left({}, 2), 15);
    forecast.expect_files("a", 4);
    build("b");
    run(forecast, "b", {"first.cu", "front end"}, 10);
    forecast.expect("c");
    EXPECT_EQ(forecast.seconds_left({}, 1), 40);
}

}  // namespace relctl
