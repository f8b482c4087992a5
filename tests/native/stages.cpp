// The three seams of the compile engine: compilers, stores and executors.
#include <cstdlib>
#include <fcntl.h>
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/hash.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "cache/cache.hpp"
#include "compilers/gcc.hpp"
#include "compilers/nvcc.hpp"
#include "stages/disk_store.hpp"
#include "stages/job_executor.hpp"
#include "stages/stage_runner.hpp"

namespace relctl {
namespace {

// What nvcc 13 lists for `-gencode arch=compute_80,code=[sm_80,sm_86]`, with most flags left out.
constexpr const char* listing = R"(#$ TOP=/cuda/bin/..
#$ "/bin"/g++ -E -x c++ a.cu -o "@a.cpp4.ii"
#$ cudafe++ --orig_src_file_name "a.cu" --gen_c_file_name "@a.cudafe1.cpp" "@a.cpp4.ii"
#$ "/bin"/g++ -D__CUDA_ARCH__=800 -E -x c++ a.cu -o "@a.cpp1.ii"
#$ "$CICC_PATH/cicc" -arch compute_80 "@a.cpp1.ii" -o "@a.ptx"
#$ ptxas -arch=sm_80 "@a.ptx" -o "@a.sm_80.cubin"
#$ ptxas -arch=sm_86 "@a.ptx" -o "@a.sm_86.cubin"
#$ fatbinary "--image3=kind=elf,sm=80,file=@a.sm_80.cubin" "--image3=kind=elf,sm=86,file=@a.sm_86.cubin"
#$ rm a.fatbin
#$ "/bin"/g++ -c -x c++ "@a.cudafe1.cpp" -o "a.o"
)";

// Each stage as "name<those that it waits for", or the reason.
std::string outline(const OrReason<CallPlan>& plan) {
    if (!plan) return join(split(plan.error().name() + " " + plan.error().subject), " ");
    return join(map_each(plan->stages, [](const CallStage& stage) {
        return fmt::format("{}<{}", stage.name,
                           join(map_each(stage.after, [](std::size_t n) { return std::to_string(n); }), ""));
    }));
}

OrReason<CallPlan> plan_gcc(const std::string& flags) {
    return GccDriver().plan({.words = split("gcc " + flags)}, {});
}

CallSite site_listing(const std::string& text) {
    return {.read =
                [](const std::string& path) {
                    return path == "options" ? std::optional("--time x") : std::nullopt;
                },
            .dry_run = [text](const Strings&) { return replace_all(text, "@", call_folder); }};
}

OrReason<CallPlan> plan_nvcc(const std::string& flags, const std::string& text = listing,
                             Environment variables = {}) {
    return NvccDriver(true).plan({.words = split("nvcc " + flags), .environment = std::move(variables)},
                                 site_listing(text));
}

std::string seed_of(const std::string& flags) {
    return join(NvccDriver(true).added_flags({.words = split("nvcc " + flags)}, site_listing("")));
}

class InFolder : public testing::Test {
protected:
    void SetUp() override {
        fs::create_directories(folder_ / "files");
        setenv("RELCTL_CACHE_DIR", (folder_ / "cache").c_str(), 1);  // NOLINT(concurrency-mt-unsafe)
    }
    void TearDown() override { remove_tree(folder_); }

    const fs::path folder_ = fs::temp_directory_path() / ("relctl-" + random_suffix());
};

class DiskStores : public InFolder {
protected:
    void save(Store& store, const std::string& object) const {
        write_file(folder_ / "object", object);
        store.save("key",
                   {.inputs = {{{{StageInputs::Question::content, "a.h"}, object}}},
                    .outputs = {{"0", sha256(object)}},
                    .err = object},
                   {{sha256(object), folder_ / "object"}});
    }

    static Strings offered(Store& store, const std::string& key = "key") {
        Strings all;
        store.find(key, [&](const StageResult& result) { return all.push_back(result.err), false; });
        sort_unique(all);
        return all;
    }
};

class JobExecutors : public InFolder {
protected:
    // The tracer's part is to log, and to run what follows -i with only those variables.
    ToolResult run(const std::string& line) {
        write_file(folder_ / "trace", "#!/bin/sh\nprintf 'LF1: a.h\\0E\\0' >$1; shift; exec env \"$@\"\n",
                   true);
        DiskStore store(true);
        Pool pool(folder_, 1, store, true);
        JobExecutor executor(
            pool,
            {.folder = folder_,
             .folder_in_job = folder_.string(),
             .tracer = (folder_ / "trace").string(),
             .shell = [this](const std::string& script) {
                 ++runs_;
                 return ScriptResult{
                     .status = relctl::run({.arguments = {"/bin/sh", "-c", "sh -e $0 8>&2", script}}).status};
             }});
        return executor.run({.name = {"a.cu", "sm_90"}, .line = line, .variables = {{"GIVEN", "a b"}}});
    }

    int runs_ = 0;
};

// An executor that copies a header to the object, as a compiler might.
class StageRuns : public InFolder, public Executor {
public:
    ToolResult run(const ToolRequest& /*request*/) override {
        ++runs_;
        copy_contents(folder_ / "a.h", folder_ / "files/host.o");
        std::vector<Access> accesses = more_;
        for (const char* name : {"a.h", "first/a.h"})
            accesses.push_back({.path = name, .state = state_of(folder_ / name)});
        return {.status = status_, .err = "a warning", .accesses = accesses};
    }

protected:
    // The object, or why the call must run whole.
    std::string compile(const std::string& flags = "", const Environment& variables = {}) {
        fs::remove(folder_ / "files/host.o");
        const OrReason<StagesResult> end = run_stages(
            plan_gcc("-c a.c " + flags).value(), {.folder = folder_.string(), .environment = variables},
            {.store = store_,
             .locks = locks_,
             .executor = *this,
             .files = {.root = root_,
                       .folder = folder_.string(),
                       .intermediates = folder_ / "files",
                       .hashes = memo_},
             .secrets = Secrets(),
             .name_of = [](const CallStage& stage) { return StageName{stage.file, stage.name}; },
             .expected_seconds = [](const CallStage&) { return 0.0; },
             .on_done = [this](const CallStage&,
                               const StageReport& report) { not_stored_ = report.not_stored; }});
        return end ? read_text(folder_ / "files/host.o") + ", " + end->err : end.error().name();
    }

    int runs_ = 0;
    int status_ = 0;
    std::vector<Access> more_;
    std::optional<Reason> not_stored_;

private:
    DiskStore store_{true};
    KeyLocks locks_;
    FileHashCache memo_;
    const Descriptor root_{"/", O_PATH};
};

}  // namespace

TEST(GccCalls, ACompileIsOneStage) {
    EXPECT_EQ(outline(plan_gcc("-O2 -g -Wall -fPIC -I x -DA=1 -MD -MF a.d -c a.c -o a.o")), "host code<");
    EXPECT_EQ(outline(plan_gcc("-x c++ -c a.inc")), "host code<");
}

TEST(GccCalls, AnyOtherRunsWholeWithItsReason) {
    const std::map<std::string, std::string> reasons{{"a.c -o a", "links"},
                                                     {"-c a.c b.c", "other-job"},
                                                     {"-c a.s", "other-job"},
                                                     {"-S a.c", "other-job -S"},
                                                     {"-c a.c -march=native", "native-flag -march=native"},
                                                     {"-c a.c -fprofile-use", "unknown-flag -fprofile-use"},
                                                     {"-c a.c -Wa,-adhln", "unknown-flag -Wa,-adhln"},
                                                     {"-c a.c -fplugin=x.so", "unknown-flag -fplugin=x.so"},
                                                     {"-c a.c @flags", "unknown-flag @flags"},
                                                     {"-c a.c -o", "unknown-flag -o"}};
    for (const auto& [flags, reason] : reasons) EXPECT_EQ(outline(plan_gcc(flags)), reason) << flags;
}

TEST(GccCalls, TheKeyHasEveryFlagButTheNamesOfOutputsAndPythonsFolders) {
    const auto key = [](const std::string& flags) {
        return plan_gcc("-c a.c " + flags).value().stages[0].command.key;
    };
    EXPECT_EQ(key("-Ipython3.12 -o a.o -MD -MF a.d"), key("-I python3.13 -o b.o -MD -MF b.d"));
    EXPECT_NE(key("-Ix"), key("-Iy"));
    for (const char* flag : {"-DA", "-UA", "-Werror", "-Ix", "-iquote x", "-MD"})
        EXPECT_NE(key(flag), key("")) << flag;
    EXPECT_NE(key("-Ix"), key("-isystem x"));
}

TEST(NvccCalls, EachTargetIsAStageOfItsOwn) {
    const OrReason<CallPlan> plan = plan_nvcc("-c a.cu");
    EXPECT_EQ(outline(plan), "front end<, compute_80<, sm_80<1, sm_86<1, fat binary<23, host code<01234");
    EXPECT_EQ(plan.value().targets, (Strings{"sm_80", "sm_86"}));
    EXPECT_EQ(plan.value().variables.at("TOP"), "/cuda/bin/..");
}

TEST(NvccCalls, AFlagIsCheckedWhereverItIsGiven) {
    EXPECT_EQ(outline(plan_nvcc("-c a.cu --time x")), "unknown-flag --time");
    EXPECT_EQ(outline(plan_nvcc("-c a.cu -optf options")), "unknown-flag --time");
    EXPECT_EQ(outline(plan_nvcc("-c a.cu", listing, {{"NVCC_APPEND_FLAGS", "--time x"}})),
              "unknown-flag --time");
    EXPECT_EQ(outline(plan_nvcc("-c a.cu -Xptxas --dump")), "unknown-flag -Xptxas --dump");
    EXPECT_EQ(outline(plan_nvcc("-c a.cu", replace_all(listing, " -c ", " -c --coverage "))),
              "unknown-flag --coverage");
    EXPECT_EQ(outline(plan_nvcc("a.o b.o -shared")), "links");
}

TEST(NvccCalls, AListingOfAnUnknownFormIsNotSplit) {
    EXPECT_EQ(outline(plan_nvcc("-c a.cu", replace_all(listing, "#$ rm", "#$ optimise"))), "unknown-listing");
    EXPECT_FALSE(plan_nvcc("-c a.cu", ""));
}

TEST(NvccCalls, OnlyRelocatableObjectsOfOneSourceGetSeedsOfTheirOwn) {
    EXPECT_EQ(seed_of("-c a.cu -DA -o 1.o"), seed_of("-c a.cu -DB -o 2.o"));
    EXPECT_NE(seed_of("-c a.cu"), seed_of("-c b.cu"));
    EXPECT_NE(seed_of("-dc a.cu -o 1.o"), seed_of("-dc a.cu -o 2.o"));
    EXPECT_EQ(seed_of("-c a.cu --frandom-seed=1"), "");
}

TEST_F(DiskStores, AKeyHasAResultForEachSetOfInputs) {
    DiskStore store(true);
    for (const char* object : {"one", "two\xff", "one"}) save(store, object);
    EXPECT_EQ(offered(store), (Strings{"one", "two\xff"}));
    EXPECT_EQ(offered(store, "other"), Strings());
    ASSERT_TRUE(store.fetch(sha256("two\xff"), folder_ / "fetched"));
    EXPECT_EQ(read_text(folder_ / "fetched"), "two\xff");
}

TEST_F(DiskStores, WhatIsDamagedIsAbsent) {
    DiskStore store(true);
    save(store, "one");
    for (const std::string& file : expand_glob(cache_root(), "results/*/*"))
        fs::resize_file(cache_root() / file, 70);
    write_file(cache_root() / "blobs" / sha256("one"), "on");
    EXPECT_EQ(offered(store), Strings());
    EXPECT_FALSE(store.fetch(sha256("one"), folder_ / "fetched"));
}

TEST_F(DiskStores, OneThatMayNotReadGivesOnlyWhatItSaved) {
    DiskStore earlier(true);
    DiskStore now(false);
    save(earlier, "old");
    save(now, "new");
    EXPECT_EQ(offered(now), Strings{"new"});
}

TEST_F(JobExecutors, GiveAToolItsVariablesAndItsFolder) {
    const ToolResult end =
        run(R"(/bin/sh -c 'echo "$GIVEN$HOME"; echo x >/proc/self/fd/9/out; echo no >&2; exit 3')");
    EXPECT_EQ(std::tuple(end.status, end.out, end.err), std::tuple(3, "a b\n", "no\n"));
    EXPECT_EQ(read_text(folder_ / "files/out"), "x\n");
    EXPECT_EQ(end.accesses.value_or(std::vector<Access>()).at(0).path, "a.h");
}

TEST_F(JobExecutors, RunAToolThatWasKilledOnceMore) {
    EXPECT_TRUE(run("/bin/sh -c 'exit 137'").lacked_memory);
    EXPECT_EQ(runs_, 2);
}

TEST_F(JobExecutors, ThrowIfAWriteFailed) { EXPECT_THROW(run("/bin/sh -c 'exit 121'"), Error); }

TEST_F(StageRuns, AreRepeatedOnlyForWhatTheToolDependsOn) {
    write_file(folder_ / "a.h", "one");
    EXPECT_EQ(compile(), "one, a warning");
    EXPECT_EQ(compile("-o b.o", {{"USER", "other"}}), "one, a warning");
    EXPECT_EQ(runs_, 1);
    compile("-DA");
    compile("", {{"CPATH", "x"}});
    write_file(folder_ / "a.h", "three");
    EXPECT_EQ(compile(), "three, a warning");
    write_file(folder_ / "first/a.h", "");
    compile();
    EXPECT_EQ(runs_, 5);
}

TEST_F(StageRuns, GiveWayToTheWholeCall) {
    write_file(folder_ / "a.h", "");
    EXPECT_EQ(compile("", {{"DEPENDENCIES_OUTPUT", "x"}}), "variable");
    status_ = 1;
    EXPECT_EQ(compile(), "stage-failed");
    more_ = {{.kind = Access::Kind::ran, .path = "/bin/sh", .state = state_of("/bin/sh")}};
    EXPECT_EQ(compile(), "unknown-program");
}

TEST_F(StageRuns, AreNotStoredIfAnInputChangedMeanwhile) {
    write_file(folder_ / "a.h", "");
    more_ = {{.path = "a.h"}};
    compile();
    compile();
    EXPECT_EQ(not_stored_.value_or(Reason()).name(), "input-changed");
    EXPECT_EQ(runs_, 2);
}

}  // namespace relctl
