// The pure parts, by example. test_packaging.py holds Python's formats against its own library.
#include <gtest/gtest.h>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/quantity.hpp"
#include "gpu/arch_parser.hpp"
#include "gpu/catalog.hpp"
#include "gpu/loading.hpp"
#include "packaging/names.hpp"
#include "packaging/requirement.hpp"

namespace relctl {
namespace {

Version version(std::string_view text) { return Version::parse(text).value_or(Version{}); }

std::string targets_of(std::string_view list) {
    return join(target_names(parse_archs(list, {}).list.targets()), " ");
}

std::string spelt(std::string_view list, Dialect dialect) {
    return format_archs(parse_archs(list, {}).list, dialect).value_or("cannot be said");
}

// The grade and the loaded targets, for a binary of CUDA 13.0 with a source file for each list.
std::string fit(const Strings& lists, std::string_view gpu) {
    const CudaTables& tables = builtin_cuda_tables();
    std::vector<CodeGroup> groups;
    for (const std::string& list : lists) {
        CodeGroup& group = groups.emplace_back(CodeGroup{.compiler = version("13.0")});
        for (const Target& target : parse_archs(list, {}).list.targets()) {
            group.code.push_back(
                {.target = target, .ptx_isa = version(target.kind == CodeKind::ptx ? "9.0" : "")});
        }
    }
    const GpuFit result = fit_gpu(groups, find_gpu(tables, gpu), tables);
    return static_cast<char>(result.grade) + (" " + join(target_names(result.loads), " "));
}

}  // namespace

TEST(Versions, AreOrderedAsNumbers) {
    EXPECT_GT(version("12.10"), version("12.9"));
    EXPECT_LT(version("12.9"), version("12.9.0"));
    EXPECT_EQ(version("12.9.86").first(2).text(), "12.9");
    for (const char* wrong : {"", "12.", ".9", "12..9", "v12", "12.9a", "1234567890"}) {
        EXPECT_FALSE(Version::parse(wrong)) << wrong;
    }
}

TEST(Versions, ARangeLooksOnlyAtThePartsThatItSpells) {
    EXPECT_EQ(VersionRange::parse("13.2").holds_for(version("13.2.51")), true);
    EXPECT_EQ(VersionRange::parse(">=13.0, <13.2").holds_for(version("13.2.51")), false);
    EXPECT_EQ(VersionRange::parse("!=13.*").holds_for(version("12.9")), true);
    EXPECT_EQ(VersionRange::parse("==13.2.51").holds_for(version("13.2")), std::nullopt);
    EXPECT_THROW(VersionRange::parse("~13"), Malformed);
}

TEST(Versions, OfPythonPackagesHaveANormalForm) {
    EXPECT_EQ(normal_version("V01.0-Alpha_2-3.DEV+Cu_012"), "1.0a2.post3.dev0+cu.12");
    EXPECT_EQ(normal_version("1.0+"), std::nullopt);
}

TEST(Quantities, SizesAndDurations) {
    EXPECT_EQ(parse_size("1.5 MB"), 1500000);
    EXPECT_EQ(parse_size("1MiB"), 1048576);
    EXPECT_EQ(parse_duration("30 min"), 1800);
    EXPECT_THROW(parse_size("20 M"), Malformed);
    EXPECT_THROW(parse_duration("0"), Malformed);
}

TEST(Requirements, AreTakenApart) {
    const Requirement plain = Requirement::parse("torch[cuda] (>=2.4,<3) ; os_name == 'posix'");
    EXPECT_EQ(plain.name, "torch");
    EXPECT_EQ(plain.marker, "os_name == 'posix'");
    EXPECT_EQ(Requirement::parse("a @ https://example.org/a;b.whl").url, "https://example.org/a;b.whl");
}

TEST(Requirements, AreRefusedIfMalformed) {
    for (const char* wrong : {"", "a b", "a[", "a=1", "a;", "a @", "a; os_name"}) {
        EXPECT_THROW(Requirement::parse(wrong), Malformed) << wrong;
    }
}

TEST(Globs, OfMembersCrossFolders) {
    EXPECT_TRUE(matches_glob("demo/*.so", "demo/lib/a.so"));
    EXPECT_TRUE(matches_glob(escape_glob("a[1]*"), "a[1]*"));
    EXPECT_FALSE(matches_glob(escape_glob("a*"), "ab"));
}

TEST(Globs, OfFilesCrossFoldersOnlyWithTwoStars) {
    const fs::path root = fs::temp_directory_path() / ("relctl-" + random_suffix());
    for (const char* file : {"a.c", ".hidden.c", "x/b.c", "x/y/c.c", "[z]/d.c"}) write_file(root / file, "");
    EXPECT_EQ(expand_glob(root, "*.c"), Strings{"a.c"});
    EXPECT_EQ(expand_glob(root, "./x/**/*.c"), (Strings{"x/b.c", "x/y/c.c"}));
    EXPECT_EQ(expand_glob(root, "[z]/*"), Strings{"[z]/d.c"});
    EXPECT_EQ(expand_glob(root, "absent/*"), Strings());
    remove_tree(root);
}

TEST(Paths, AreResolvedByTextAlone) {
    const std::map<std::string, std::string> normal{
        {"", ""},           {".", ""},         {"a/..", ""},        {"./a//b/", "a/b"},
        {"a/b/../", "a"},   {"a/../..", ".."}, {"../a", "../a"},    {"/", "/"},
        {"/a/./b", "/a/b"}, {"//a", "/a"},     {"../../", "../.."}, {"a/.../b", "a/.../b"}};
    for (const auto& [path, expected] : normal) EXPECT_EQ(normal_path(path), expected) << path;
    EXPECT_TRUE(stays_inside("a/../..b"));
    EXPECT_FALSE(stays_inside("a/../../b"));
    EXPECT_EQ(path_from("demo/lib", "demo.libs/a.so"), "../../demo.libs/a.so");
}

TEST(Text, IsSafeToPrintAndToRun) {
    EXPECT_EQ(printable("é\x1b[0m\xff\xc2\x9b"), R"(é\x1b[0m\xff\xc2\x9b)");
    EXPECT_EQ(shell_join({"a=b", "", "it's"}), R"(a=b '' 'it'\''s')");
    for (const char* wrong : {"\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe2\x82"}) {
        EXPECT_FALSE(is_utf8(wrong));
    }
}

TEST(Dialects, GiveANumberDifferentMeanings) {
    EXPECT_EQ(targets_of("8.0;9.0+PTX"), "sm_80 sm_90 compute_90");
    EXPECT_EQ(targets_of("80;90-real"), "sm_80 sm_90 compute_80");
    EXPECT_EQ(targets_of("-arch=sm_90a"), "sm_90a compute_90 compute_90a");
    EXPECT_THROW(targets_of("8.0;90"), BadArchs);
}

TEST(Dialects, SayOnlyWhatTheyCan) {
    EXPECT_EQ(spelt("8.0;9.0+PTX", Dialect::cmake), "80-real;90");
    EXPECT_EQ(spelt("80-virtual", Dialect::torch), "cannot be said");
    EXPECT_EQ(spelt("compute_80:sm_80,sm_86", Dialect::cmake), "cannot be said");
}

TEST(Loading, MachineCodeServesItsOwnMajor) {
    EXPECT_EQ(fit({"8.0"}, "8.9"), "C sm_80");
    EXPECT_EQ(fit({"8.0;8.6"}, "8.9"), "C sm_86");
    EXPECT_EQ(fit({"8.0"}, "9.0"), "F ");
    EXPECT_EQ(fit({"8.0"}, "Orin"), "F ");
}

TEST(Loading, PtxServesLaterGpusUnlessItIsSpecific) {
    EXPECT_EQ(fit({"8.0+PTX"}, "8.0"), "A sm_80");
    EXPECT_EQ(fit({"8.0+PTX"}, "12.0"), "B compute_80");
    EXPECT_EQ(fit({"9.0a+PTX"}, "10.0"), "F ");
    EXPECT_EQ(fit({"10.0f"}, "10.3"), "C sm_100f");
    EXPECT_EQ(fit({"10.0a"}, "10.3"), "F ");
}

TEST(Loading, EachSourceFileIsJudgedAlone) { EXPECT_EQ(fit({"8.0", "9.0"}, "9.0"), "D sm_90"); }

}  // namespace relctl
