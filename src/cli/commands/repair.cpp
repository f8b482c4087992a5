#include "repair/repair.hpp"

#include "cache/cache.hpp"
#include "commands/all.hpp"
#include "output/release.hpp"

namespace relctl {

Subcommand repair_command() {
    const auto flags = std::make_shared<RepairOptions>();
    return {.name = "repair",
            .summary = "Vendor outside libraries into a wheel, and retag it",
            .example = "demo-1.0-cp312-cp312-linux_x86_64.whl -w dist --exclude 'libcublas*'",
            .reports_findings = true,
            .flags =
                {
                    {.names = "WHEEL", .target = &flags->wheels, .help = "The wheels", .is_required = true},
                    {.names = "-w,--out,--wheel-dir",
                     .target = &flags->out,
                     .value_name = "DIR",
                     .help = "Receives the repaired wheels",
                     .shows_default = true},
                    {.names = "--policy,--plat",
                     .target = &flags->policy,
                     .value_name = "NAME",
                     .help = "Default: the oldest level that the wheel allows",
                     .variable = "AUDITWHEEL_PLAT"},
                    {.names = "--only-plat",
                     .target = &flags->only_policy,
                     .help = "Do not add an older tag that the wheel also earns"},
                    {.names = "--exclude",
                     .target = &flags->exclude,
                     .value_name = "GLOB",
                     .help = "Leave this library outside"},
                    {.names = "--include",
                     .target = &flags->include,
                     .value_name = "GLOB",
                     .help = "Vendor this library, though the policy allows it outside"},
                    {.names = "--lib-dir",
                     .target = &flags->library_folder,
                     .value_name = "DIR",
                     .help = "Their folder in the wheel; default: NAME.libs"},
                    {.names = "-L,--lib-sdir",
                     .target = &flags->folder_suffix,
                     .value_name = "SUFFIX",
                     .help = "What follows NAME in that folder's name"},
                    {.names = "-z,--zip-compression-level",
                     .target = &flags->compression_level,
                     .value_name = "N",
                     .help = "For the members that change; default: 6",
                     .range = {{0, 9}}},
                    {.names = "--no-update-tags",
                     .target = &flags->keeps_tags,
                     .help = "Keep the wheel's platform tags"},
                    {.names = "--strip",
                     .target = &flags->strips,
                     .help = "Strip each binary, with the `strip` on PATH"},
                    {.names = "--disable-isa-ext-check",
                     .target = &flags->allows_isa_level,
                     .help = "Accept a need for x86-64-v2 or above"},
                    {.names = "--allow-pure-python-wheel",
                     .target = &flags->allows_pure,
                     .help = "Pass on a wheel with no native code as it is"},
                },
            .run = [flags] {
                const FileLock using_cache = use_cache();
                return report_release(repair_wheels(*flags));
            }};
}

}  // namespace relctl
