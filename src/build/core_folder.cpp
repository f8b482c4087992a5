#include "build/core_folder.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "check/read_artifact.hpp"
#include "policy/roles.hpp"
#include "policy/sidecar.hpp"
#include "recipe/keys.hpp"
#include "wheel/draft.hpp"

namespace relctl {
namespace {

// The native files of the project's own wheel are the core. The rest serves as its backend's work.
void take_wheel_apart(Product& product, const Workshop& workshop) {
    const CorePlan& core = workshop.core;
    const fs::path folder = workshop.work.path() / "unpacked";
    try {
        WheelDraft wheel(product.wheel);
        for (const std::string& member : wheel.member_names()) {
            const Buffer content = wheel.content(member);
            const bool is_native =
                has_elf_magic(content) && (core.dest.empty() || member.starts_with(core.dest + "/"));
            const bool is_sidecar = !core.sidecar.empty() && member == join_path(core.dest, core.sidecar);
            if (!is_native && !is_sidecar) continue;
            write_file(folder / member, content, wheel.is_executable(member));
            product.files[path_from(core.dest, member)] = folder / member;
            wheel.remove(member);
        }
        product.wheel = wheel.write(workshop.work.path() / "rest", {.time = release_time()});
    } catch (const Malformed& error) {
        throw Error(Exit::build,
                    fmt::format("{}: its command made an unsound wheel: {}", core.id, error.what()),
                    "update the project's build backend");
    }
}

ArtifactFacts read_product(const Product& product, const Workshop& workshop) {
    ArtifactFacts facts{.kind = ArtifactKind::cores};
    for (const auto& [name, file] : product.files) {
        facts.members.push_back(read_member(join_path(workshop.core.dest, name), read_bytes(file),
                                            {.kernels = {.tables = workshop.plan.recipe.tables}}));
    }
    return facts;
}

std::string main_library(const Product& product, const CorePlan& core, const ArtifactFacts& facts) {
    std::vector<std::pair<std::pair<bool, std::uint64_t>, std::string>> candidates;
    for (const auto& [name, file] : product.files) {
        const MemberFacts& member = *facts.member(join_path(core.dest, name));
        if (name == core.library) return name;
        if (member.elf && member.elf->is_native()) {
            candidates.push_back({{member.has_kernels(), member.size}, name});
        }
    }
    if (core.library.empty() && !candidates.empty()) return std::ranges::max(candidates).second;
    throw Error(Exit::build,
                fmt::format("{}: its outputs hold no {}", core.id,
                            core.library.empty() ? "native library" : core.library),
                "make `outputs`, `dest` and `library` name what the command builds");
}

Json take_own_sidecar(Product& product, const CorePlan& core) {
    Json sidecar = Json::object();
    for (const std::string& name : {std::string(sidecar_name), core.sidecar}) {
        const auto found = product.files.find(name);
        if (found == product.files.end()) continue;
        try {
            sidecar.update(parse_json_object(read_text(found->second)));
        } catch (const Malformed& error) {
            throw Error(
                Exit::build,
                fmt::format("{}: the {} that its command wrote is unusable: {}", core.id, name, error.what()),
                "correct the build");
        }
        product.files.erase(found);
    }
    return sidecar;
}

Json make_sidecar(Json sidecar, const Workshop& workshop, const ArtifactFacts& facts,
                  const CoreRecord& record) {
    const CorePlan& core = workshop.core;
    const std::string& library = record.library;
    std::vector<Target> targets;
    const Roles roles =
        roles_of(facts.binaries(), core.dest, join_path(core.dest, library), members_of(record.vendored));
    for (const MemberFacts* binary : facts.binaries()) {
        if (roles.at(binary->name) != Role::vendored) append(targets, binary->elf->gpu.kernel_targets());
    }
    sort_unique(targets);
    // The project's own keys stay, except those that must describe the file as it ships.
    const SourceGroup& group = core.groups.at(0);
    sidecar.emplace("flags", core.cuda.empty() ? group.cxx_flags : group.nvcc_flags);
    sidecar.emplace("library", library);
    sidecar.emplace("tag", core.tag);
    sidecar.emplace("abi", 1);
    if (core.abi) sidecar["abi"] = *core.abi;
    if (!core.cuda.empty()) sidecar.emplace("compiler", workshop.tools.nvcc_version().text());
    sidecar.update(core.sidecar_entries);
    sidecar.update({{"format", sidecar_format},
                    {"archs", sidecar_archs(targets, CodeKind::cubin)},
                    {"ptx", sidecar_archs(targets, CodeKind::ptx)},
                    {"cuda", core.cuda.empty() ? Json() : Json(core.cuda.first(2).text())},
                    {"sha256", facts.member(join_path(core.dest, library))->sha256}});
    return sidecar;
}

Json describe_toolchain(const Workshop& workshop) {
    const Toolchain& tools = workshop.tools;
    Json toolchain{{"engine", cut(workshop.engine.name(), " ").first},
                   {"image", workshop.image.title},
                   {"image_digest", workshop.image.identity},
                   {"host_compiler", tools.get("cxx_version")}};
    if (!workshop.core.cuda.empty()) toolchain["nvcc"] = tools.nvcc_version().text();
    if (workshop.core.compile.clang) toolchain["clang"] = tools.get("clang_version");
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

void publish(const Product& product, const Json& sidecar, CoreRecord record, const fs::path& cores) {
    fs::create_directories(cores);
    if (const fs::path own = cores.parent_path();
        own.filename() == ".relctl" && !fs::exists(own / ".gitignore")) {
        write_file(own / ".gitignore", "*\n");
    }
    // Under the lock, a folder of these names can only be what a killed run left.
    const FileLock lock(cores, FileLock::Kind::exclusive, "another run that is using " + cores.string());
    const fs::path folder = cores / record.id;
    const fs::path fresh = cores / ".relctl-new";
    const fs::path old = cores / (".relctl-old-" + record.id);
    if (fs::exists(old) && !fs::exists(folder)) fs::rename(old, folder);
    remove_tree(fresh);
    remove_tree(old);
    require_replaceable(folder);
    for (const auto& [name, file] : product.files) {
        copy_contents(file, fresh / name);
        if (is_executable(file)) record.executables.insert(name);
    }
    if (!record.wheel.empty()) copy_contents(product.wheel, fresh / record.wheel);
    write_file(fresh / sidecar_name, to_text(sidecar));
    for (const std::string& name : list_files(fresh)) record.outputs[name] = sha256_of_file(fresh / name);
    write_file(fresh / record_name, format_core_record(record));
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
    throw Error(Exit::usage,
                fmt::format("{} is in the way: it {}", folder.string(),
                            fs::is_symlink(status) ? "is a link"
                                                   : fmt::format("has no {} that relctl wrote", record_name)),
                "move it away, or choose another --cores");
}

void write_core_folder(Workshop& workshop, Product product) {
    const CorePlan& core = workshop.core;
    if (!product.wheel.empty()) take_wheel_apart(product, workshop);
    if (product.files.contains(record_name)) {
        throw Error(Exit::build, fmt::format("{}: an output is called {}", core.id, record_name),
                    "rename it: relctl keeps its record under that name");
    }

    const Json own_sidecar = take_own_sidecar(product, core);
    ArtifactFacts facts = read_product(product, workshop);
    CoreRecord record{.id = core.id,
                      .trial = core.trial,
                      .settings = settings_of(core),
                      .library = main_library(product, core, facts),
                      .wheel = product.wheel.empty() ? "" : "wheel/" + product.wheel.filename().string(),
                      .inputs = product.inputs,
                      .toolchain = describe_toolchain(workshop),
                      .seconds = product.seconds};
    const auto before = product.files;
    record.vendored = vendor_into(product, workshop, facts);
    if (product.files != before) facts = read_product(product, workshop);
    publish(product, make_sidecar(own_sidecar, workshop, facts, record), record, workshop.options.cores);
}

}  // namespace relctl
