#include <fmt/format.h>

#include "artifact/linkage.hpp"
#include "base/embedded.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "cores/debug_info.hpp"
#include "cores/folder.hpp"
#include "dependencies/derive.hpp"
#include "platform/tables.hpp"

namespace relctl {
namespace {

// Copies the library $1 to $2, stripped, from the first of the other arguments that holds it. What the
// globs of $3 match there goes beside it. $2.origin gets its real path, and $2.package what is known of that.
constexpr const char* fetch_script = R"sh(name=$1 copy=$2 companions=$3; shift 3
IFS=:
for folder in "$@" ${LD_LIBRARY_PATH:-} /opt/builder/foreign-lib /opt/builder/lib /usr/local/lib64 /usr/local/lib /usr/lib64 /usr/lib/*-linux-gnu /usr/lib; do
    [ -f "$folder/$name" ] || continue
    for glob in $companions; do
        for other in "$folder"/$glob; do [ ! -f "$other" ] || cp -fL "$other" "${copy%/*}/" || exit; done
    done
    cp -L "$folder/$name" "$copy" && chmod u+w "$copy" && readlink -f "$folder/$name" >"$copy.origin" || exit
    sh "${copy%/*}/describe-library.sh" "$(cat "$copy.origin")" "$copy.package"
    strip --strip-unneeded "$copy"
    readelf --section-headers --wide "$copy" | grep -qF .note.gnu.build-id ||
        { TMPDIR=${copy%/*} sh "${copy%/*}/debug-info.sh" keep "$copy" && mv "$copy.shipped" "$copy" && : >"$copy.unstamped"; }
    exit 0
done)sh";

std::optional<fs::path> fetch_from_image(const std::string& name, const SearchPaths& paths,
                                         const BuildSpec& core, const Recipe& recipe,
                                         const Sandbox& sandbox) {
    const std::string copy = "vendored/" + base_name(name);
    for (const char* script : {"containers/describe-library.sh", "containers/debug-info.sh"})
        write_embedded(script, sandbox.scratch() / "vendored");
    Job job = sandbox.job();
    if (core.compiled() != nullptr) {
        job.folder =
            sandbox.engine().path_of(job.mounts.emplace_back(Mount{.host = recipe.source, .guest = "/src"}));
    }
    job.arguments = {
        "/bin/sh", "-c", fetch_script, "fetch", base_name(name), join_path(sandbox.scratch_in_job(), copy)};
    job.arguments.push_back(join(companions_of(base_name(name)), ":"));
    job.arguments.push_back(sandbox.scratch_in_job() + "/built");
    append(job.arguments, paths.own);
    if (core.compiled() != nullptr) append(job.arguments, core.compiled()->library_dirs);
    const std::optional<Nvcc>& nvcc = sandbox.tools().nvcc;
    for (const std::string& folder : nvcc ? nvcc->library_folders : Strings()) {
        if (base_name(folder) != "stubs") job.arguments.push_back(folder);
    }
    if (const Outcome outcome = sandbox.engine().run(job); !outcome.ok()) {
        throw Error(Exit::host, fmt::format("{} could not be copied out of {}", name, sandbox.image().title),
                    "check the free disk space, and that the library can be read",
                    last_lines(outcome.output, 5));
    }
    if (fs::remove(sandbox.scratch() / (copy + ".unstamped"))) stamp_build_id(sandbox.scratch() / copy);
    return fs::exists(sandbox.scratch() / copy) ? std::optional(sandbox.scratch() / copy) : std::nullopt;
}

VendorChoice choice_for(const BuildSpec& core, const Recipe& recipe, const ArtifactFacts& facts,
                        const Sandbox& sandbox) {
    const bool derives = core.placement.derives_requirements;
    Strings named = core.placement.vendor;
    const bool takes_rest = std::erase(named, "*") > 0;
    return {.left_out = core.placement.external,
            .named = derives || !takes_rest ? named : Strings(),
            .takes_rest = takes_rest,
            .policy = policy_of(
                {.libc = recipe.policy.libc, .level = recipe.policy.level, .machine = core.machine()}),
            .suppliers = derives ? VendorChoice::Suppliers::torch_and_nvidia : VendorChoice::Suppliers::none,
            .has_torchs_openmp = derives && uses_torch(facts) && sandbox.python_folder() &&
                                 fs::exists(*sandbox.python_folder() / "torch/lib" / openmp),
            .cuda_major = core.cuda_version().value_or(Version{}).part(0)};
}

}  // namespace

std::vector<VendoredLibrary> vendor_into(BuildOutput& built, const ArtifactFacts& facts,
                                         const BuildSpec& core, const Recipe& recipe,
                                         const Sandbox& sandbox) {
    // CMake leaves the paths of its build tree, so a library may not find its own sibling.
    const bool has_lost_sibling = std::ranges::any_of(resolve_dependencies(facts), [](const auto& user) {
        return std::ranges::any_of(user.second,
                                   [](const Dependency& each) { return each.unreached != nullptr; });
    });
    const Strings outside = outside_libraries(core);
    if (core.placement.vendor.empty() && outside.empty() && !has_lost_sibling) return {};
    const VendorResult result = vendor_libraries(
        {.artifact = facts,
         .folder = core.backend() != nullptr
                       ? WheelName::parse(built.wheel.filename().string()).project + ".libs"
                       : core.placement.dest,
         .choice = choice_for(core, recipe, facts, sandbox),
         .locate =
             [&](const std::string& name, const SearchPaths& paths) {
                 return fetch_from_image(name, paths, core, recipe, sandbox);
             },
         .content_of =
             [&](const std::string& member) {
                 return read_bytes(built.files.at(path_from(core.placement.dest, member)));
             },
         .scratch = sandbox.work_folder() / "patched",
         .hint_if_not_found = fmt::format(
             "{}, name its folder in `env` as LD_LIBRARY_PATH, or list it in `external`",
             core.environment.image ? "install it in the image" : "add it to the builder with `packages`")});
    for (const auto& [member, patched] : result.files) {
        fs::path& place = built.files[path_from(core.placement.dest, member)];
        if (place.empty() || is_executable(place)) {
            fs::permissions(patched.file, fs::add_perms | fs::owner_exe);
        }
        place = patched.file;
    }
    return result.libraries;
}

}  // namespace relctl
