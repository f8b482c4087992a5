#include "cores/older_torch.hpp"

#include <fmt/format.h>

#include "artifact/read.hpp"
#include "base/demangle.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "cores/build_info.hpp"
#include "dependencies/supply.hpp"

namespace relctl {
namespace {

std::optional<BuildInfo> core_of_older_torch(const BuildSpec& core, const fs::path& cores) {
    const Json settings = settings_of(core);
    std::optional<BuildInfo> found;
    Version newest;
    for (const std::string& file : expand_glob(cores, std::string("*/") + build_info_name)) {
        try {
            BuildInfo info = parse_build_info(read_text(cores / file));
            const Version torch =
                Version::parse(split_once(info.settings.value("torch_build", ""), " ").first)
                    .value_or(Version());
            const bool is_alike =
                std::ranges::all_of(Strings{"python", "cuda", "machine"}, [&](const std::string& key) {
                    return info.settings.value(key, Json()) == settings.value(key, Json());
                });
            if (!is_alike || torch <= newest || torch >= core.environment.torch.value().version) continue;
            newest = torch;
            info.id = folder_of(file);
            found = std::move(info);
        } catch (const Malformed&) {
            continue;  // The gate reports it, if the release needs it.
        }
    }
    return found;
}

}  // namespace

void say_whether_older_core_binds(const Sandbox& sandbox, const fs::path& cores) {
    const BuildSpec& core = sandbox.core();
    const std::optional<fs::path>& packages = sandbox.python_folder();
    if (!core.environment.torch || !packages || !fs::is_directory(cores)) return;
    const std::optional<BuildInfo> older = core_of_older_torch(core, cores);
    if (!older) return;
    ArtifactFacts facts{.kind = ArtifactKind::cores};
    for (const std::string& name : older->shipped()) {
        if (!fs::is_regular_file(cores / older->id / name)) return;
        facts.members.push_back(read_member(name, read_bytes(cores / older->id / name),
                                            {.kernels = {.tables = builtin_cuda_tables()}}));
    }
    const Strings unbound = unbound_torch_symbols(facts, *packages);
    const std::string torch = core.environment.torch->version.text();
    const bool is_stable = stable_torch_floor(facts.binaries()).has_value();
    say(unbound.empty()
            ? fmt::format(
                  "{} finds all of its symbols in torch {}{}", older->id, torch,
                  is_stable
                      ? ", and uses nothing of its C++ interface"
                      : ", but torch's classes may have changed, so that torch needs a build of its own")
            : fmt::format("{} cannot load with torch {}, which lacks {}, such as {}", older->id, torch,
                          counted(unbound.size(), "symbol"), demangle(unbound[0]).substr(0, 200)));
}

}  // namespace relctl
