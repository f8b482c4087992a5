#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "build/core_folder.hpp"
#include "engine/helpers.hpp"
#include "policy/linkage.hpp"

namespace relctl {
namespace {

// Copies the library $1 to $2, stripped, from the first of the other arguments that holds it.
constexpr const char* fetch_script = R"(name=$1 copy=$2; shift 2
IFS=:
for folder in "$@" ${LD_LIBRARY_PATH:-} /opt/builder/lib /usr/local/lib64 /usr/local/lib /usr/lib64 /usr/lib/*-linux-gnu /usr/lib; do
    [ -f "$folder/$name" ] || continue
    cp -L "$folder/$name" "$copy" && chmod u+w "$copy" && { strip --strip-unneeded "$copy" || :; }
    exit
done)";

std::optional<fs::path> fetch_from_image(Workshop& workshop, const std::string& name, const ElfFacts& user) {
    const std::string copy = "vendored/" + base_name(name);
    fs::create_directories(workshop.scratch() / "vendored");
    Job job = workshop.job();
    if (!workshop.core.command) {
        job.folder = workshop.engine.path_of(
            job.mounts.emplace_back(Mount{.host = workshop.plan.recipe.source, .guest = "/src"}));
    }
    job.arguments = {
        "/bin/sh", "-c", fetch_script, "fetch", base_name(name), join_path(workshop.scratch_in_job(), copy)};
    job.arguments.push_back(workshop.scratch_in_job() + "/built");
    append(job.arguments, user.search_path);
    append(job.arguments, workshop.core.compile.library_dirs);
    for (const std::string& folder : workshop.tools.library_folders()) {
        if (base_name(folder) != "stubs") job.arguments.push_back(folder);
    }
    if (const Outcome outcome = workshop.engine.run(job); !outcome.ok()) {
        throw Error(
            Problem{.exit = Exit::machine,
                    .message = fmt::format("{} could not be copied out of {}", name, workshop.image.title),
                    .hint = "check the free disk space, and that the library can be read",
                    .output = last_lines(outcome.output, 5)});
    }
    return fs::exists(workshop.scratch() / copy) ? std::optional(workshop.scratch() / copy) : std::nullopt;
}

}  // namespace

std::vector<VendoredLibrary> vendor_into(Product& product, Workshop& workshop, const ArtifactFacts& facts) {
    const CorePlan& core = workshop.core;
    // CMake leaves the paths of its build tree, so a library may not find its own sibling.
    const bool has_lost_sibling = std::ranges::any_of(resolve_dependencies(facts), [](const auto& user) {
        return std::ranges::any_of(user.second,
                                   [](const Dependency& each) { return each.unreached != nullptr; });
    });
    if (core.vendor.empty() && core.external.empty() && !has_lost_sibling) return {};
    const auto policy = policy_of({.libc = workshop.plan.recipe.policy.libc,
                                   .level = workshop.plan.recipe.policy.level,
                                   .machine = core.machine});
    const VendorResult result = vendor_libraries(
        {.artifact = facts,
         .folder = core.dest,
         .wants =
             [&](const std::string& name) {
                 // A wildcard takes only what the policy would not leave outside.
                 const bool is_allowed = policy && policy->allows_library(name);
                 return !matches_any(core.external, name) && matches_any(core.vendor, name) &&
                        !(is_allowed && has(core.vendor, "*"));
             },
         .locate = [&](const std::string& name,
                       const Seeker& user) { return fetch_from_image(workshop, name, user.elf); },
         .content_of =
             [&](const std::string& member) {
                 return read_bytes(product.files.at(path_from(core.dest, member)));
             },
         .scratch = workshop.work.path() / "patched",
         .hint_if_not_found = "add it to the builder with `packages`, name its folder in `env` as "
                              "LD_LIBRARY_PATH, or list it in `external`"});
    for (const auto& [member, patched] : result.files) {
        fs::path& place = product.files[path_from(core.dest, member)];
        if (place.empty() || is_executable(place)) {
            fs::permissions(patched.file, fs::add_perms | fs::owner_exe);
        }
        place = patched.file;
    }
    return result.libraries;
}

}  // namespace relctl
