// What libFuzzer feeds, one function for each reader; RELCTL_FUZZ_TARGET names it. A reader may refuse its
// input. Any other exception, like a broken invariant, ends the program.
#include <cstdlib>
#include <elf.h>
#include <fmt/format.h>
#include <numeric>

#include "artifact/builds.hpp"
#include "artifact/read.hpp"
#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "check/check.hpp"
#include "check/file.hpp"
#include "compile/log_excerpt.hpp"
#include "compilers/attributes.hpp"
#include "compilers/device_code.hpp"
#include "compilers/gcc.hpp"
#include "compilers/nvcc.hpp"
#include "compilers/ptx_text.hpp"
#include "compilers/python_text.hpp"
#include "formats/zip/deflate.hpp"
#include "gpu/arch_parser.hpp"
#include "gpu/catalog.hpp"
#include "lock/lock.hpp"
#include "plan/expectations.hpp"
#include "plan/plan.hpp"
#include "plan/planner.hpp"
#include "recipe/core_keys.hpp"
#include "remote/address.hpp"
#include "remote/saved_stages.hpp"
#include "site/pages.hpp"
#include "stages/trace_log.hpp"
#include "survey/drafts.hpp"

namespace relctl {
namespace {

constexpr const char* wheel_name = "demo-1.0-py3-none-manylinux_2_28_x86_64.whl";

void insist(bool holds, const char* invariant) {
    if (!holds) throw std::logic_error(invariant);
}

const Expectations& promising_gpus() {
    const CudaTables& tables = builtin_cuda_tables();
    static const Expectations expected{
        .tables = tables,
        .policy = parse_policy("manylinux_2_28"),
        .promise = {.gpus = {find_gpu(tables, "T4"), find_gpu(tables, "H100"), find_gpu(tables, "MI300X")},
                    .driver = 570}};
    return expected;
}

// In the current folder, which holds a small project.
fs::path saved_as(const char* name, Bytes input) {
    write_file(name, input);
    return name;
}

// Each target returns whether its reader took the input. A seed that is turned away tests nothing.

bool fuzz_zip(Bytes input) {
    const Verdict verdict = check_file(saved_as(wheel_name, input), promising_gpus());
    if (!verdict.artifact->unreadable.empty()) return false;
    // The mapped file above hides an overrun from ASan, and only large members are unpacked in pieces.
    for (const ZipEntry& entry : read_zip(input).entries) {
        try {
            Buffer pieces;
            unpack_in_pieces(entry, [&](Bytes piece) { append(pieces, piece); }, [](Bytes /*used*/) {});
            insist(pieces == unpack(entry), "both inflaters give the same bytes");
        } catch (const Malformed&) {
            insist(!verdict.ok() || entry.is_folder(), "a wheel that passes can be unpacked");
        }
    }
    return !verdict.artifact->members.empty();
}

// The input is a bare tar. Its checksums are mended and it is gzipped, or few changes would get past them.
bool fuzz_sdist(Bytes input) {
    Buffer tar(input.begin(), input.end());
    for (std::size_t at = 0; at + 512 <= tar.size(); at += 512) {
        const std::span<std::uint8_t> block = std::span(tar).subspan(at, 512);
        if (!as_text(block.subspan(257)).starts_with("ustar")) continue;
        std::ranges::fill(block.subspan(148, 8), ' ');
        std::ranges::copy(fmt::format("{:06o}", std::accumulate(block.begin(), block.end(), 0)), &block[148]);
    }
    Buffer gzip{0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3};
    append(gzip, deflate_bytes(tar));
    for (const std::uint32_t word : {crc32_of(tar), static_cast<std::uint32_t>(tar.size())}) {
        for (const int shift : {0, 8, 16, 24}) gzip.push_back(static_cast<std::uint8_t>(word >> shift));
    }
    return !check_file(saved_as("demo-1.0.tar.gz", gzip), promising_gpus()).artifact->members.empty();
}

// A wheel's file name and then its text files, with a form feed after each. In a ZIP, CRCs would guard them.
bool fuzz_metadata(Bytes input) {
    auto [name, rest] = split_once(as_text(input), "\f");
    ArtifactFacts wheel{.file_name = name.substr(0, NAME_MAX)};
    wheel.wheel_name = WheelName::try_parse(wheel.file_name);
    for (const std::string file : {"METADATA", "RECORD", "WHEEL", "entry_points.txt"}) {
        std::string text;
        std::tie(text, rest) = split_once(rest, "\f");
        wheel.members.push_back({.name = "demo-1.0.dist-info/" + file, .text = text});
    }
    return judge(std::move(wheel), promising_gpus()).artifact->wheel_name.has_value();
}

bool judge_library(MemberFacts library) {
    const bool is_damaged = !library.elf->damage.empty();
    const Verdict verdict =
        judge({.kind = ArtifactKind::library, .members = {std::move(library)}}, promising_gpus());
    insist(!is_damaged || !verdict.ok(), "a damaged library does not pass");
    return !is_damaged;
}

bool fuzz_elf(Bytes input) {
    return has_elf_magic(input) && judge_library(read_member("libdemo.so", {input.begin(), input.end()},
                                                             {.kernels = {.tables = builtin_cuda_tables()}}));
}

bool fuzz_dll(Bytes input) {
    const ReadOptions options{.kernels = {.tables = builtin_cuda_tables()}, .reads_dlls = true};
    ArtifactFacts wheel{.file_name = "demo-1.0-py3-none-win_amd64.whl"};
    wheel.wheel_name = WheelName::parse(wheel.file_name);
    wheel.members = {read_member("demo.dll", {input.begin(), input.end()}, options)};
    return !has_elf_magic(input) && !judge(std::move(wheel), promising_gpus()).artifact->binaries().empty();
}

// A wheel's requirements, a form feed, and its module. The rules that hold one against the other need both.
bool fuzz_module(Bytes input) {
    const auto [requirements, module] = split_once(as_text(input), "\f");
    ArtifactFacts wheel{.file_name = "demo-1.0-cp311-abi3-manylinux_2_28_x86_64.whl"};
    wheel.wheel_name = WheelName::parse(wheel.file_name);
    wheel.members = {{.name = "demo-1.0.dist-info/METADATA", .text = requirements},
                     read_member("demo/_core.abi3.so", {module.begin(), module.end()},
                                 {.kernels = {.tables = builtin_cuda_tables()}})};
    return !judge(std::move(wheel), promising_gpus()).artifact->binaries().empty();
}

// The input is the section, so that no change is wasted on the library around it.
bool fuzz_fatbin(Bytes input) {
    const bool is_relocatable = input.size() % 2 == 1;
    ElfLayout layout{.sections = {{.name = ".nv_fatbin", .content = input}}};
    if (is_relocatable) layout.sections.push_back({.name = "__nv_relfatbin", .content = input});
    const ElfLayout stripped{.segments = {{.type = PT_LOAD, .content = input}}};
    bool has_code = false;
    for (const bool everything : {false, true}) {
        try {
            const KernelDetail detail{.tables = builtin_cuda_tables(), .everything = everything};
            const ElfFacts facts{.machine = "x86_64",
                                 .gpu = read_gpu_code(everything ? layout : stripped, detail)};
            has_code = has_code || !facts.gpu.groups.empty();
            judge_library({.name = "libdemo.so", .elf = std::make_shared<const ElfFacts>(facts)});
        } catch (const Malformed&) {
            continue;
        }
    }
    return has_code;
}

// The same for HIP's section.
bool fuzz_hip(Bytes input) try {
    const ElfFacts facts{
        .machine = "x86_64",
        .gpu = read_gpu_code({}, input, {.tables = builtin_cuda_tables(), .everything = true})};
    judge_library({.name = "libdemo.so", .elf = std::make_shared<const ElfFacts>(facts)});
    return !facts.gpu.groups.empty();
} catch (const Malformed&) {
    return false;
}

bool fuzz_archs(Bytes input) {
    const Toolkit& toolkit = builtin_cuda_tables().toolkits.back();
    ArchList list;
    try {
        list = parse_archs(as_text(input), toolkit).list;
    } catch (const BadArchs&) {
        return false;
    }
    insist(!list.stages.empty(), "a list that is accepted has a target");
    for (const Dialect dialect : all_dialects) {
        const std::optional<std::string> text = format_archs(list, dialect);
        insist(!text || parse_archs(*text, toolkit).list == list, "every dialect gives the list back");
    }
    return true;
}

bool fuzz_trace(Bytes input) {
    for (const Access& access : parse_trace(as_text(input)).value_or(std::vector<Access>())) {
        insist(access.path == without_dots(access.path), "every path of a trace is in its normal form");
    }
    insist(
        input.empty() || !parse_trace(as_text(input)) || !parse_trace(as_text(input.first(input.size() - 1))),
        "a trace that is cut short is not whole");
    return parse_trace(as_text(input)).has_value();
}

// The first line is a call, and the rest what nvcc lists for it.
bool fuzz_call(Bytes input) {
    const auto [line, listing] = split_once(as_text(input), "\n");
    const Call call{.words = split("cc " + line)};
    const CallSite site{.read = [&](const std::string& /*path*/) { return line; },
                        .dry_run = [&](const Strings& /*words*/) { return listing; }};
    const OrReason<CallPlan> plan =
        listing.empty() ? GccDriver().plan(call, site) : NvccDriver(true).plan(call, site);
    for (std::size_t index = 0; plan && index < plan->stages.size(); ++index) {
        for (const std::size_t earlier : plan->stages[index].after)
            insist(earlier < index, "a stage waits only for earlier ones");
        intermediates_in(plan->stages[index].command.line);
    }
    return plan.has_value();
}

bool fuzz_variant(Bytes input) {
    try {
        const VariantProperties properties = parse_variant_metadata(as_text(input), "cu13");
        insist(parse_variant_metadata(
                   to_text(variant_metadata("cu13", {{"nvidia", properties.begin()->second}})), "cu13")
                       .at("nvidia") == properties.begin()->second,
               "properties that are written are read back");
        Json all = variant_metadata("null", {});
        merge_variant_metadata(all, parse_json_object(as_text(input)));
        return true;
    } catch (const Malformed&) {
        return false;
    }
}

// The list of a wheel whose files are all there by name, through the rules.
bool fuzz_builds(Bytes input) {
    ArtifactFacts wheel{.file_name = wheel_name, .wheel_name = WheelName::parse(wheel_name)};
    wheel.members = {
        {.name = "demo-1.0.dist-info/METADATA", .text = "Name: demo\nRequires-Dist: torch>=2.11\n"},
        {.name = std::string("demo-1.0.dist-info/") + merged_builds_file,
         .text = std::string(as_text(input))},
        {.name = "demo/a.py"},
        {.name = "demo/b.source"}};
    read_merged_builds(wheel);
    const Verdict verdict = judge(std::move(wheel), promising_gpus());
    const std::shared_ptr<const MergedBuilds>& merged = verdict.artifact->merged;
    insist(!merged || format_merged_builds(parse_merged_builds(format_merged_builds(*merged))) ==
                          format_merged_builds(*merged),
           "a list that is written is read back");
    return merged != nullptr;
}

bool fuzz_catalog(Bytes input) {
    try {
        for (const Page& page : pages_of(parse_catalog(as_text(input))))
            insist(stays_inside(page.path), "every page lies in the site");
        return true;
    } catch (const Malformed&) {
        return false;
    }
}

// The text is taken for each of cicc's three kinds of file.
bool fuzz_kernel(Bytes input) {
    const std::string_view text = as_text(input);
    const PtxRewrite rewrite{
        .positions = HeaderPositions::fixed,
        .is_dependency = [](const std::string& path) { return path.contains("include"); }};
    const std::string ptx = stable_ptx(text, rewrite);
    insist(std::ranges::count(ptx, '\n') <= std::ranges::count(text, '\n') + 1, "no line is added to PTX");
    const std::optional<DeviceCode> code = reachable_device_code(text, ".func _Z1kPf(");
    if (code) std::ignore = text_with_rare_attributes(text, code->lines);
    return text_without_python(text) || (code && !code->lines.empty()) || ptx.contains("\", 1, 1");
}

bool fuzz_recipe(Bytes input) {
    const fs::path file = saved_as("release.yaml", input);
    bool is_recipe = false;
    try {
        // Globs are followed only within the project, not under any `source` that the input dreams up.
        if (load_plan(file, {.find_sources = false}).recipe.source != fs::current_path()) return false;
        is_recipe = true;
        const Plan plan = load_plan(file);
        for (const BuildSpec& core : plan.cores) to_text(settings_of(core));
        for (const WheelSpec& wheel : plan.wheels) expectations_of(plan, wheel.cores);
    } catch (const std::exception&) {
        if (current_error().exit() != Exit::usage) throw;
    }
    return is_recipe;
}

// A member must have the hash that it is named by, so a record is also given alone.
bool fuzz_stages(Bytes input) {
    const auto take = [](const StageRecord& record) {
        insist(StageRecord::parse(record.bytes()).bytes() == record.bytes(),
               "a record that is written is read back");
    };
    try {
        if (as_text(input).starts_with("relctl")) {
            read_saved_stages(input, take, [](const std::string& hash, Bytes) {
                insist(is_sha256(hash), "an output is named by its hash");
            });
        } else {
            take(StageRecord::parse(as_text(input)));
        }
        return true;
    } catch (const Malformed&) {
        return false;
    }
}

bool fuzz_lock(Bytes input) try {
    const std::string text = lock_text(parse_lock(parse_json_object(as_text(input))));
    if (lock_text(parse_lock(parse_json_object(text))) != text) std::abort();
    return true;
} catch (const Malformed&) {
    return false;
}

bool fuzz_address(Bytes input) {
    try {
        const ServerAddress address = ServerAddress::parse(std::string(as_text(input)));
        insist(address.uses_tls == as_text(input).starts_with("grpcs://"), "grpcs means TLS");
        return true;
    } catch (const Malformed&) {
        return false;
    }
}

// The same text is each kind of file that `init` reads, and the log of a build.
bool fuzz_survey(Bytes input) {
    static const fs::path folder = fs::temp_directory_path() / ("relctl-fuzz-" + random_suffix());
    const Strings files{".github/workflows/wheels.yml", "CMakeLists.txt", "meson.build", "setup.py"};
    // Listing a project runs git, so that is done once.
    static const SurveyedProject project = [&] {
        for (const std::string& file : files) write_file(folder / file, "");
        return SurveyedProject(folder, "");
    }();
    for (const std::string& file : files) write_file(folder / file, input);
    insist(split_lines(excerpt_of(std::string(as_text(input))).text).size() <= 22, "an excerpt is short");
    const bool has_cuda = draft_backend_matrix(project).text.contains("  cuda: ");
    remove_tree(folder);
    return has_cuda;
}

bool run_target(Bytes input) {
    static const auto target =
        std::map<std::string, bool (*)(Bytes)>{
            {"zip", fuzz_zip},         {"sdist", fuzz_sdist},     {"metadata", fuzz_metadata},
            {"elf", fuzz_elf},         {"fatbin", fuzz_fatbin},   {"archs", fuzz_archs},
            {"recipe", fuzz_recipe},   {"trace", fuzz_trace},     {"dll", fuzz_dll},
            {"module", fuzz_module},   {"call", fuzz_call},       {"variant", fuzz_variant},
            {"catalog", fuzz_catalog}, {"kernel", fuzz_kernel},   {"builds", fuzz_builds},
            {"stages", fuzz_stages},   {"address", fuzz_address}, {"lock", fuzz_lock},
            {"hip", fuzz_hip},         {"survey", fuzz_survey},
        }
            .at(environment_variable("RELCTL_FUZZ_TARGET").value_or(""));
    return target(input);
}

}  // namespace
}  // namespace relctl

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    relctl::run_target({data, size});
    return 0;
}

#ifndef RELCTL_LIBFUZZER
// Without libFuzzer the program runs the files that it is given, once each.
int main(int count, char** arguments) {
    for (const char* path : std::span(arguments, count).subspan(1)) {
        fmt::println("{}", relctl::run_target(relctl::read_bytes(path)) ? "taken" : "refused");
    }
}
#endif
