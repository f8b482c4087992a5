#include "cores/folder.hpp"

#include <fmt/format.h>

#include "artifact/modules.hpp"
#include "artifact/read.hpp"
#include "artifact/roles.hpp"
#include "artifact/sidecar.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "cores/debug_info.hpp"
#include "cores/ingredients.hpp"
#include "cores/requirements.hpp"
#include "packaging/pythons.hpp"
#include "packaging/wheel_draft.hpp"

namespace relctl {
namespace {

// The native files of the project's own wheel are the core. The rest serves as its backend's work.
void take_wheel_apart(BuildOutput& built, const BuildSpec& core, const Sandbox& sandbox) {
    const fs::path folder = sandbox.work_folder() / "unpacked";
    try {
        WheelDraft wheel(built.wheel);
        for (const std::string& member : wheel.member_names()) {
            const Buffer content = wheel.content(member);
            const bool is_native = has_elf_magic(content) && (core.placement.dest.empty() ||
                                                              member.starts_with(core.placement.dest + "/"));
            const bool is_sidecar = member == core.placement.sidecar_path();
            if (!is_native && !is_sidecar) continue;
            write_file(folder / member, content, wheel.is_executable(member));
            built.files[path_from(core.placement.dest, member)] = folder / member;
            wheel.remove(member);
        }
        built.wheel = wheel.write(sandbox.work_folder() / "rest", {.time = release_time()});
    } catch (const Malformed& error) {
        throw Error(Exit::build,
                    fmt::format("{}: its build made a malformed wheel: {}", core.id, error.what()),
                    "update the project's build backend");
    }
}

ArtifactFacts read_output(const BuildOutput& built, const BuildSpec& core, const CudaTables& tables) {
    ArtifactFacts facts{.kind = ArtifactKind::cores};
    for (const auto& [name, file] : built.files) {
        facts.members.push_back(read_member(join_path(core.placement.dest, name), read_bytes(file),
                                            {.kernels = {.tables = tables}}));
    }
    return facts;
}

std::string main_library(const BuildOutput& built, const BuildSpec& core, const ArtifactFacts& facts) {
    std::vector<std::pair<std::pair<bool, std::uint64_t>, std::string>> candidates;
    for (const auto& [name, file] : built.files) {
        const MemberFacts& member = *facts.member(join_path(core.placement.dest, name));
        if (name == core.placement.library) return name;
        if (member.elf && member.elf->is_native()) {
            candidates.push_back({{member.has_kernels(), member.size}, name});
        }
    }
    if (!core.placement.library && !candidates.empty()) return std::ranges::max(candidates).second;
    throw Error(
        Exit::build,
        fmt::format("{}: its outputs hold no {}", core.id, core.placement.library.value_or("native library")),
        "make `outputs`, `dest` and `library` name what the command builds");
}

// A backend's `none` is believed only if no binary needs the interpreter.
std::string python_api_of(const BuildOutput& built, const BuildSpec& core, const ArtifactFacts& facts) {
    const std::optional<WheelName> name = WheelName::try_parse(built.wheel.filename().string());
    if (!name) return {};
    if (name->abis == Strings{"abi3"}) return oldest_python_of(*name).transform(python_tag).value_or("");
    const bool uses_python = std::ranges::any_of(facts.binaries(), [](const MemberFacts* binary) {
        return is_module(*binary) || std::ranges::any_of(binary->elf->imports, [](const std::string& symbol) {
                   return symbol.starts_with("Py") || symbol.starts_with("_Py");
               });
    });
    const bool serves_any = core.backend() != nullptr && name->abis == Strings{"none"} && !uses_python &&
                            name->pythons.back().starts_with("py3");
    return serves_any ? name->pythons.back() : "";
}

Json take_own_sidecar(BuildOutput& built, const BuildSpec& core) {
    Json sidecar = Json::object();
    for (const std::string& name :
         {std::string(sidecar_name), core.placement.sidecar.value_or(sidecar_name)}) {
        const auto found = built.files.find(name);
        if (found == built.files.end()) continue;
        try {
            sidecar.update(parse_json_object(read_text(found->second)));
        } catch (const Malformed& error) {
            throw Error(
                Exit::build,
                fmt::format("{}: the {} that its command wrote is unusable: {}", core.id, name, error.what()),
                "correct the build");
        }
        built.files.erase(found);
    }
    return sidecar;
}

Json make_sidecar(Json sidecar, const BuildSpec& core, const Toolchain& tools, const ArtifactFacts& facts,
                  const BuildInfo& info) {
    const std::string& library = info.library;
    std::vector<Target> targets;
    const Roles roles = roles_of(facts.binaries(), core.placement.dest,
                                 join_path(core.placement.dest, library), members_of(info.vendored));
    for (const MemberFacts* binary : facts.binaries()) {
        if (roles.at(binary->name) != Role::vendored) append(targets, binary->elf->gpu.kernel_targets());
    }
    sort_unique(targets);
    // The project's own keys stay, except those that must describe the file as it ships.
    const SourceGroup& group = core.groups.at(0);
    sidecar.emplace("flags", core.cuda ? group.nvcc_flags : group.cxx_flags);
    sidecar.emplace("library", library);
    sidecar.emplace("tag", core.tag);
    sidecar.emplace("abi", 1);
    if (core.placement.abi) sidecar["abi"] = *core.placement.abi;
    if (tools.nvcc) sidecar.emplace("compiler", tools.nvcc->version.text());
    sidecar.update(core.placement.sidecar_entries);
    sidecar.update({{"format", sidecar_format},
                    {"archs", sidecar_archs(targets, CodeKind::cubin)},
                    {"ptx", sidecar_archs(targets, CodeKind::ptx)},
                    {"cuda", core.cuda ? Json(core.cuda->version.first(2).text()) : Json()},
                    {"sha256", facts.member(join_path(core.placement.dest, library))->sha256}});
    return sidecar;
}

Json describe_toolchain(const BuildSpec& core, const Sandbox& sandbox) {
    const Toolchain& tools = sandbox.tools();
    Json toolchain{{"engine", split_once(sandbox.engine().name(), " ").first},
                   {"image", sandbox.image().title},
                   {"image_digest", sandbox.image().identity},
                   {"host_compiler", tools.cxx ? tools.cxx->version : ""}};
    if (tools.nvcc) toolchain["nvcc"] = tools.nvcc->version.text();
    if (core.uses_clang() && tools.clang) toolchain["clang"] = tools.clang->version;
    return toolchain;
}

// What the user has put into a core's folder goes on into the next.
void carry_over(const fs::path& from, const fs::path& to) {
    const Strings ours = files_of_core(from).value_or(Strings());
    for (const std::string& file : list_files(from)) {
        if (std::ranges::binary_search(ours, file)) continue;
        if (fs::exists(fs::symlink_status(to / file))) {
            throw Error(Exit::usage,
                        (from / file).string() + " is in the way of an output, and relctl did not make it",
                        "move it away");
        }
        fs::create_directories((to / file).parent_path());
        fs::copy(from / file, to / file, fs::copy_options::copy_symlinks);
    }
}

void publish(const BuildOutput& built, const Json& sidecar, BuildInfo info, const fs::path& cores) {
    fs::create_directories(cores);
    if (const fs::path own = cores.parent_path();
        own.filename() == ".relctl" && !fs::exists(own / ".gitignore")) {
        write_file(own / ".gitignore", "*\n");
    }
    // Under the lock, a folder of these names can only be what a killed run left.
    const FileLock lock(cores, FileLock::Kind::exclusive, "another run that is using " + cores.string());
    const fs::path folder = cores / info.id;
    const fs::path fresh = cores / ".relctl-new";
    const fs::path old = cores / (".relctl-old-" + info.id);
    if (fs::exists(old) && !fs::exists(folder)) fs::rename(old, folder);
    remove_tree(fresh);
    remove_tree(old);
    require_replaceable(folder);
    for (const auto& [name, file] : built.files) {
        copy_contents(file, fresh / name);
        if (is_executable(file)) info.executables.insert(name);
    }
    for (const auto& [name, file] : built.attachments)
        copy_contents(file, fresh / info.attachments.emplace_back(name));
    if (!info.wheel.empty()) copy_contents(built.wheel, fresh / info.wheel);
    if (info.sdist) copy_contents(built.sdist, fresh / *info.sdist);
    write_file(fresh / sidecar_name, to_text(sidecar));
    for (const std::string& name : list_files(fresh)) info.outputs[name] = sha256_of_file(fresh / name);
    write_file(fresh / build_info_name, format_build_info(info));
    if (fs::exists(folder)) {
        carry_over(folder, fresh);
        fs::rename(folder, old);
    }
    fs::rename(fresh, folder);
    remove_tree(old);
}

}  // namespace

void require_replaceable(const fs::path& folder) {
    const fs::file_status status = fs::symlink_status(folder);
    if (!fs::exists(status) || (fs::is_directory(status) && (fs::is_empty(folder) || files_of_core(folder))))
        return;
    throw Error(
        Exit::usage,
        fmt::format("{} is in the way: it {}", folder.string(),
                    fs::is_symlink(status) ? "is a link"
                                           : fmt::format("has no {} that relctl wrote", build_info_name)),
        "move it away, or choose another --cores");
}

void write_core_folder(const BuildSpec& core, const Recipe& recipe, const Sandbox& sandbox, BuildOutput built,
                       const fs::path& cores) {
    if (!built.wheel.empty()) take_wheel_apart(built, core, sandbox);
    if (built.files.contains(build_info_name)) {
        throw Error(Exit::build, fmt::format("{}: an output is called {}", core.id, build_info_name),
                    "rename it: relctl keeps its record under that name");
    }

    const Json own_sidecar = take_own_sidecar(built, core);
    split_debug_info(built, sandbox);
    ArtifactFacts facts = read_output(built, core, recipe.tables);
    BuildInfo info{.id = core.id,
                   .trial = core.has_trial_archs(),
                   .settings = settings_of(core),
                   .library = main_library(built, core, facts),
                   .wheel = built.wheel.empty() ? "" : "wheel/" + built.wheel.filename().string(),
                   .inputs = built.inputs,
                   .python_packages = built.python_packages,
                   .native_flag = built.native_flag,
                   .python_api = python_api_of(built, core, facts),
                   .toolchain = describe_toolchain(core, sandbox),
                   .seconds = built.seconds};
    const auto before = built.files;
    info.vendored = vendor_into(built, facts, core, recipe, sandbox);
    info.ingredients = find_ingredients(built, facts, info.vendored, sandbox);
    info.packages = sandbox.packages();
    info.packages.merge(built.packages);
    if (built.files != before) facts = read_output(built, core, recipe.tables);
    if (!built.sdist.empty()) info.sdist = "wheel/" + built.sdist.filename().string();
    info.requirements = derive_requirements(core, facts, built, sandbox.tools());
    publish(built, make_sidecar(own_sidecar, core, sandbox.tools(), facts, info), info, cores);
}

}  // namespace relctl
