#include "trial/installed_cores.hpp"

#include "artifact/sidecar.hpp"
#include "base/paths.hpp"

namespace relctl {

std::vector<InstalledCore> find_cores(const ArtifactFacts& wheel, const Expectations& expected,
                                      const std::optional<Plan>& plan) {
    std::vector<InstalledCore> cores;
    const Roles roles = expected.roles_in(wheel);
    for (const MemberFacts* binary : wheel.binaries()) {
        const CoreExpectation* wanted = expected.core_of(binary->name);
        const MemberFacts* file = wheel.member(
            wanted != nullptr ? wanted->sidecar : join_path(folder_of(binary->name), sidecar_name));
        const Json sidecar = Json::parse(file != nullptr ? file->text.value_or("") : "", nullptr, false);
        const bool is_main = text_at(sidecar, "sha256") == binary->sha256 ||
                             (wanted != nullptr && wanted->library == binary->name);
        const bool is_library =
            binary->elf->kind == ElfFacts::Kind::library && roles.at(binary->name) != Role::vendored;
        // With no sidecar, nothing says which of a command's outputs is the main one.
        const bool is_output = wanted != nullptr && wanted->library.empty() && !wanted->has_all_native_code;
        if (!is_main && (file != nullptr || !is_library || (plan && !binary->has_kernels() && !is_output)))
            continue;
        const Version compiler = compiler_of(binary->elf->gpu.groups);
        InstalledCore core{.trials = {.tag = wanted != nullptr && plan ? plan->core(wanted->id).tag
                                                                       : text_at(sidecar, "tag"),
                                      .library = binary->name,
                                      .toolkit = compiler.first(2).text(),
                                      .compiler = text_at(sidecar, "compiler")},
                           .groups = groups_of(Vendor::nvidia, binary->elf->gpu.groups)};
        if (core.trials.tag.empty()) core.trials.tag = base_name(binary->name);
        if (core.trials.compiler.empty()) core.trials.compiler = compiler.text();
        if (wanted != nullptr) core.groups = wanted->without_special(core.groups);
        cores.push_back(std::move(core));
    }
    return cores;
}

}  // namespace relctl
