#include "merge/linking.hpp"

#include <fmt/format.h>

#include "base/host.hpp"
#include "base/lists.hpp"
#include "toolchain/system.hpp"

namespace relctl {

void Linking::add(const std::string& name, const std::string& suffix, std::string_view source,
                  const Strings& flags) {
    write_file(folder_ / (name + suffix), source);
    commands_.push_back(shell_join(joined(
        {"cc", "-shared", "-fPIC", "-O1", "-s", "-Wl,-z,noexecstack,--build-id", name + suffix, "-o", name},
        flags)));
}

BuilderRequest builder_for_linking(const std::string& machine, const Lock* lock) {
    return {.foreign_machine = machine != host_machine() ? std::optional(machine) : std::nullopt,
            .lock = lock};
}

PackageSets Linking::run(Engines& engines, const std::string& machine, const Lock* lock) const {
    if (commands_.empty()) return {};
    Engine& engine = engines.get();
    const bool is_foreign = machine != host_machine();
    if (is_foreign && (!engine.is_isolated() || !can_emulate(machine))) {
        throw Error(Exit::host, fmt::format("a wheel for {} cannot be merged here", machine),
                    "assemble it on such a machine, or with another --engine");
    }
    write_file(folder_ / "link.sh", join(commands_, "\n") + "\n");
    const Mount mount{.host = folder_, .guest = "/build", .writable = true};
    const Image image = builtin_image(engine, builder_for_linking(machine, lock));
    const Outcome outcome = engine.run({.image = image,
                                        .mounts = {mount},
                                        .folder = engine.path_of(mount),
                                        .environment = {{"TMPDIR", engine.path_of(mount)}},
                                        .arguments = {"/bin/sh", "-e", "link.sh"}});
    if (outcome.ok()) return image.packages;
    throw Error(Exit::host, "the libraries that a merged wheel adds could not be made",
                "check the free disk space; with --engine host, a C compiler must be on PATH as `cc`",
                last_lines(outcome.output));
}

}  // namespace relctl
