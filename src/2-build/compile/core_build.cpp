#include "compile/core_build.hpp"

namespace relctl {

std::unique_ptr<CoreBuild> core_build(Sandbox& sandbox, const ProjectSources& sources,
                                      const BuildOptions& options) {
    return std::visit([&](const auto& method) { return build_by(method, sandbox, sources, options); },
                      sandbox.core().method);
}

}  // namespace relctl
