#include "trial/emulator.hpp"

#include "base/embedded.hpp"
#include "base/host.hpp"
#include "base/markup.hpp"
#include "base/process.hpp"
#include "base/progress.hpp"
#include "cache/work_folder.hpp"
#include "toolchain/portable_program.hpp"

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

}  // namespace

std::vector<Processor> processors_from(const std::string& machine, const std::optional<std::string>& promised,
                                       const Version& glibc) {
    if (machine != "x86_64")
        return {{.level = "armv8-a", .lacks = "SVE", .model = "cortex-a53", .flags = "fp asimd"}};
    const std::string first = "fpu cx8 cmov mmx fxsr sse sse2 syscall lm";
    const std::string second = first + " cx16 lahf_lm popcnt pni sse4_1 sse4_2 ssse3";
    const std::vector<Processor> all{
        {.level = "x86-64", .lacks = "SSE4", .model = "qemu64", .flags = first},
        {.level = "x86-64-v2", .lacks = "AVX", .model = "Nehalem", .flags = second},
        {.level = "x86-64-v3",
         .lacks = "AVX-512",
         .model = "Haswell-noTSX,check=off",
         .flags = second + " avx avx2 bmi1 bmi2 f16c fma abm movbe xsave"}};
    // The C library of the later systems needs these itself.
    const std::string oldest =
        std::max<std::string>(promised.value_or(""), glibc >= Version{{2, 39}}   ? "x86-64-v3"
                                                     : glibc >= Version{{2, 34}} ? "x86-64-v2"
                                                                                 : "x86-64");
    return {std::ranges::find(all, oldest, &Processor::level), all.end()};
}

fs::path obtain_qemu() {
    for (const char* suffix : {"-static", ""}) {
        if (const std::optional<fs::path> qemu = find_program("qemu-" + host_machine() + suffix))
            return portable_program(*qemu);
    }
    const fs::path folder =
        cached_folder(CacheEntry(Section::tools, "qemu-from-apt"), [](const fs::path& fresh) {
            const WorkFolder work("qemu");
            fs::rename(fetch_qemu(work.path()), fresh / "qemu");
        });
    return portable_program(folder / "qemu");
}

}  // namespace relctl
