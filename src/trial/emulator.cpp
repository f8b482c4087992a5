#include "trial/emulator.hpp"

#include <fmt/format.h>

#include "base/embedded.hpp"
#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/markup.hpp"
#include "base/paths.hpp"
#include "base/process.hpp"
#include "base/progress.hpp"
#include "cache/work_folder.hpp"
#include "platform/policy.hpp"

namespace relctl {
namespace {

fs::path fetch_qemu(const fs::path& folder) {
    Problem problem{.exit = Exit::host,
                    .message = "qemu-" + host_machine() + " is not installed",
                    .hint = "install the package qemu-user or qemu-user-static"};
    if (!find_program("apt-get")) throw Error(problem);
    say("fetching qemu, to try wheels on the oldest processor");
    const Outcome outcome =
        run({.arguments = {"/bin/sh", write_embedded("containers/fetch-qemu.sh", folder).string(),
                           host_machine()},
             .folder = folder,
             .activity = "still fetching qemu"});
    if (outcome.ok()) return folder / "qemu";
    problem.message += ", and apt could not fetch it";
    problem.output = hide_addresses(last_lines(outcome.output, 6));
    throw Error(problem);
}

void copy_with_libraries(const fs::path& qemu, const fs::path& folder) {
    write_file(folder / "qemu", read_bytes(qemu), true);
    std::string loader;
    // For a static one, ldd names no file.
    for (const std::string& word : split(run({.arguments = {"ldd", qemu.string()}}).output)) {
        if (!word.starts_with('/')) continue;
        write_file(folder / base_name(word), read_bytes(word), true);
        if (is_dynamic_loader(base_name(word)))
            loader = fmt::format(R"("$here/{}" --library-path "$here" )", base_name(word));
    }
    write_file(folder / "run", "#!/bin/sh\nhere=${0%/*}\nexec " + loader + "\"$here/qemu\" \"$@\"\n", true);
}

}  // namespace

std::vector<Processor> processors_from(const std::string& machine, const std::optional<std::string>& promised,
                                       const Version& glibc) {
    if (machine != "x86_64") return {{.level = "armv8-a", .model = "cortex-a53", .flags = "fp asimd"}};
    const std::string first = "fpu cx8 cmov mmx fxsr sse sse2 syscall lm";
    const std::string second = first + " cx16 lahf_lm popcnt pni sse4_1 sse4_2 ssse3";
    const std::vector<Processor> all{{.level = "x86-64", .model = "qemu64", .flags = first},
                                     {.level = "x86-64-v2", .model = "Nehalem", .flags = second},
                                     {.level = "x86-64-v3",
                                      .model = "Haswell-noTSX,check=off",
                                      .flags = second + " avx avx2 bmi1 bmi2 f16c fma abm movbe xsave"}};
    // From manylinux_2_34 on, the system itself needs the second.
    const std::string oldest =
        std::max<std::string>(promised.value_or(""), glibc >= Version{{2, 34}} ? "x86-64-v2" : "x86-64");
    return {std::ranges::find(all, oldest, &Processor::level), all.end()};
}

std::optional<fs::path> find_qemu() {
    const std::optional<fs::path> found = find_program("qemu-" + host_machine() + "-static");
    return found ? found : find_program("qemu-" + host_machine());
}

fs::path obtain_qemu() {
    if (const std::optional<fs::path> qemu = find_qemu()) {
        const std::string name =
            sha256(fmt::format("{} {} {}", qemu->string(), fs::file_size(*qemu), fs::last_write_time(*qemu)));
        return cached_folder(CacheEntry(Section::tools, "qemu-" + name.substr(0, 12)),
                             [&](const fs::path& folder) { copy_with_libraries(*qemu, folder); });
    }
    return cached_folder(CacheEntry(Section::tools, "qemu-from-apt"), [](const fs::path& folder) {
        const WorkFolder work("qemu");
        copy_with_libraries(fetch_qemu(work.path()), folder);
    });
}

}  // namespace relctl
