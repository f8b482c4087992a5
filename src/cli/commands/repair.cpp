#include "repair/repair.hpp"

#include "cache/cache.hpp"
#include "commands/all.hpp"
#include "output/render.hpp"

namespace relctl {

Subcommand repair_command() {
    const auto flags = std::make_shared<RepairOptions>();
    return {
        .name = "repair",
        .summary = "Vendor outside libraries into a wheel, and retag it",
        .example = "demo-1.0-cp312-cp312-linux_x86_64.whl -w dist --exclude 'libcublas*'",
        .reports_findings = true,
        .flags =
            {{.names = "WHEEL", .target = &flags->wheels, .help = "The wheels", .is_required = true},
             {.names = "-w,--out,--wheel-dir",
              .target = &flags->out,
              .value_name = "DIR",
              .help = "Receives the repaired wheels",
              .shows_default = true},
             {.names = "--policy,--plat",
              .target = &flags->policy,
              .value_name = "NAME",
              .help = "The platform tag to give; default: the oldest that the wheel allows",
              .variable = "AUDITWHEEL_PLAT"},
             {"--only-plat", &flags->only_policy, "", "Do not add an older tag that the binaries also allow"},
             {"--exclude", &flags->exclude, "GLOB", "Leave this library outside"},
             {"--include", &flags->include, "GLOB",
              "Vendor this library, though the policy allows it outside"},
             {"--lib-dir", &flags->library_folder, "DIR", "Their folder in the wheel; default: NAME.libs"},
             {"-L,--lib-sdir", &flags->folder_suffix, "SUFFIX", "What follows NAME in that folder's name"},
             {.names = "-z,--zip-compression-level",
              .target = &flags->compression_level,
              .value_name = "N",
              .help = "The level of compression for files that change; default: 6",
              .range = {{0, 9}}},
             {"--no-update-tags", &flags->keeps_tags, "", "Keep the wheel's platform tags"},
             {"--strip", &flags->strips, "", "Strip each binary, with the `strip` on PATH"},
             {"--disable-isa-ext-check", &flags->allows_isa_level, "",
              "Accept a need for x86-64-v2 or above"},
             {"--allow-pure-python-wheel", &flags->allows_pure, "",
              "Copy a wheel with no native code unchanged, and do not fail"}},
        .run = [flags] {
            const FileLock using_cache = use_cache();
            return report_release(repair_wheels(*flags));
        }};
}

}  // namespace relctl
