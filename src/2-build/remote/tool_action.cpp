// A worker gets a small copy of the job's file system, in which the tool runs under the same tracer as here.
// The trace shows whether that copy was enough: each path must have given the answer that it gives here.

#include "remote/tool_action.hpp"

#include <fmt/format.h>
#include <set>

#include "base/host.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "compilers/nvcc_listing.hpp"
#include "remote/input_tree.hpp"

namespace relctl {
namespace {

// In the input root. As in containers/enter.c.
constexpr const char* action_folder = "relctl-action";
constexpr std::string_view action_files = "relctl-action/files/";

std::string in_action(const std::string& name) { return join_path(action_folder, name); }

constexpr std::size_t place_of_name = 4;  // Among the arguments.

Json outline_of(const InputFolder& folder) {
    Json outline = folder.links;
    for (const auto& [name, file] : folder.files) outline[name] = file.blob.digest.hash;
    for (const auto& [name, inner] : folder.folders) outline[name] = outline_of(inner);
    return outline;
}

bool is_of_the_system(const std::string& path) {
    return path.starts_with(std::string("/") + action_folder) ||
           matches_any({"/proc", "/proc/*", "/sys/*", "/dev/*"}, path);
}

// ptxas looks up the time and the size of each source for which the PTX does not state them.
bool names_sources(std::string_view ptx) {
    for (std::size_t at = 0; (at = search(ptx, "\n\t.file\t", at)) != std::string_view::npos; ++at) {
        if (ptx[ptx.find('\n', at + 1) - 1] == '"') return true;
    }
    return false;
}

// Those that the tool is given but for the source, which it only names.
Strings files_named_in(const Strings& command) {
    Strings files;
    for (std::size_t index = 1; index < command.size(); ++index) {
        if (command[index - 1].ends_with("-library")) files.push_back(command[index]);
    }
    return files;
}

const InputFolder::File* find_input(const InputFolder& root, const std::string& path) {
    const InputFolder* folder = &root;
    for (const std::string& name : split(folder_of(path), "/")) {
        if (!folder->folders.contains(name)) return nullptr;
        folder = &folder->folders.at(name);
    }
    const auto file = folder->files.find(base_name(path));
    return file != folder->files.end() ? &file->second : nullptr;
}

// As if the tool had run here.
std::vector<Access> as_seen_here(std::vector<Access> accesses, const RemoteAction& action,
                                 const ToolRequest& request, const JobFiles& files) {
    // The key has the files that the command names. Temporary files are gone, and outputs not yet fetched.
    std::set<std::string> own{std::string(call_folder)};
    for (const std::string& name : intermediates_in(request.line))
        own.insert(fmt::format("{}{}", call_folder, name));
    for (Access& access : accesses) {
        access.path = replace_all(access.path, fmt::format("/{}", action_files), call_folder);
        if (access.kind == Access::Kind::wrote && access.path.starts_with(call_folder))
            own.insert(access.path);
    }
    std::erase_if(accesses, [&](const Access& access) {
        return access.path.starts_with(call_folder) ? own.contains(access.path)
                                                    : is_of_the_system(access.path);
    });
    InputTree tree(files);
    for (Access& access : accesses) {
        const JobFiles::Seen seen = files.look_at(access.path);
        bool agrees = seen.state.kind == access.state.kind && access.kind != Access::Kind::listed &&
                      access.kind != Access::Kind::wrote;
        if (agrees && seen.state.kind == PathState::Kind::file) {
            const InputFolder::File* sent =
                find_input(action.root, access.path.starts_with(call_folder)
                                            ? replace_all(access.path, call_folder, action_files)
                                            : tree.add(access.path).value_or(""));
            agrees = sent != nullptr && sent->blob.digest.hash == seen.content.hash;
        }
        if (!agrees)
            throw ServerError(fmt::format("a tool used {}, which it was not sent", printable(access.path)));
        access.state = seen.state;
    }
    return accesses;
}

}  // namespace

std::optional<Strings> paths_to_start(const std::string& program, const ToolRequest& request,
                                      Executor& local) {
    // Preprocessing shows all of GCC's programs but the assembler.
    const std::string arguments =
        request.reads_sources ? " -c -x assembler /dev/null -o " + intermediate("empty.o") : " --version";
    const ToolResult end = local.run({.name = {base_name(program), "--version"},
                                      .line = shell_quote(program) + arguments,
                                      .variables = request.variables,
                                      .chain_seconds = std::numeric_limits<double>::max()});
    if (!end.accesses) return std::nullopt;
    Strings paths = map_each(*end.accesses, std::mem_fn(&Access::path));
    std::erase_if(paths,
                  [](const std::string& path) { return !path.starts_with('/') || is_of_the_system(path); });
    return paths;
}

std::optional<Strings> portable_command(const ToolRequest& request, const ToolSite& site) {
    std::string line = request.line;
    // Only nvcc's own lines use variables.
    if (!request.reads_sources) {
        for (const auto& [name, value] : request.variables)
            line = replace_all(line, "$" + name + "/", value + "/");
    }
    std::optional<Strings> words =
        is_utf8(line + export_all(request.variables)) ? shell_words(line) : std::nullopt;
    if (!words ||
        !(request.reads_sources || matches_any({"cudafe++", "cicc", "ptxas"}, base_name(words->at(0)))))
        return std::nullopt;
    // These copy lines of the sources into the PTX.
    if (std::ranges::contains(*words, "-show-src")) return std::nullopt;
    for (const std::string& name : request.portable_inputs.value()) {
        const fs::path file = site.files.intermediates / name;
        if (!fs::exists(file)) continue;
        const MappedFile content(file);
        const std::string_view text = as_text(content.bytes());
        if (site.secrets.find_in(text) || (name.ends_with(".ptx") && names_sources(text)))
            return std::nullopt;
    }
    return words;
}

std::optional<RemoteAction> action_for(const Strings& command, const Strings& toolchain,
                                       const HostInputs& host, const ToolRequest& request,
                                       const ToolSite& site) {
    InputTree tree(site.files);
    tree.add(site.files.folder);
    tree.add(request.variables.at("PWD"));
    std::optional<std::string> libc;
    for (const std::string& path :
         joined(toolchain, request.reads_sources ? host.paths : files_named_in(command))) {
        if (tree.add(path) && base_name(path) == "libc.so.6") libc = tree.add(folder_of(path));
    }
    // The kernel opens this, so no trace has it.
    const std::optional<std::string> loader =
        tree.add(host_machine() == "x86_64" ? "/lib64/ld-linux-x86-64.so.2" : "/lib/ld-linux-aarch64.so.1");
    if (!loader || !libc || !fs::exists(site.helpers / "enter")) return std::nullopt;

    RemoteAction action{
        .arguments = {"./" + *loader, "--library-path", *libc, in_action("enter"), "", site.files.folder,
                      "/" + in_action("trace"), "/" + in_action("accesses"), "-i"},
        .root = tree.root()};
    for (const auto& [name, value] : request.variables) {
        if (is_word(name, "_")) action.arguments.push_back(name + "=" + value);
    }
    append(action.arguments, command);
    for (const char* name : {"dev", "proc", "tmp"}) action.root.folders[name];
    InputFolder& own = action.root.folders[action_folder];
    for (const char* name : {"enter", "trace"}) own.files[name] = {blob_of(site.helpers / name), true};
    for (const char* name : {"accesses", "err", "out", "usage"}) action.outputs.push_back(in_action(name));
    InputFolder& intermediates = own.folders["files"];
    for (const std::string& name : intermediates_in(request.line)) {
        const fs::path file = site.files.intermediates / name;
        if (!std::ranges::contains(request.portable_inputs.value(), name)) {
            action.outputs.push_back(in_action("files/" + name));
        } else if (fs::exists(file)) {
            intermediates.files[name] = {blob_of(file)};
        }
    }
    for (const std::string& name : host.intermediates)
        intermediates.files[name] = {blob_of(site.files.intermediates / name)};
    std::string twins;
    for (const auto& [path, time] : host.twins)
        twins += fmt::format("{} /{}{}", time, tree.add(path).value_or(""), '\0');
    own.files["twins"] = {Blob::of(twins)};
    action.arguments.at(place_of_name) = digest_of({action.arguments, outline_of(action.root)});
    return action;
}

ToolResult take_result(const RemoteResult& remote, const RemoteAction& action, Server& server,
                       const ToolRequest& request, const ToolSite& site) {
    const auto text_of = [&](const std::string& name) {
        const auto file = remote.outputs.find(in_action(name));
        return file != remote.outputs.end() ? server.download(file->second) : "";
    };
    const Strings usage = split(text_of("usage"));
    if (usage.size() != 3) {
        throw ServerError(printable(fmt::format("a worker was lost, or could not start a tool (status {}) {}",
                                                remote.status, last_lines(remote.errors, 1).substr(0, 300))));
    }
    if (usage[2] != action.arguments.at(place_of_name))
        throw ServerError("it sent the result of another action");
    // The tracer and `enter` use the statuses from there on, as for a full disk or a signal.
    constexpr int first_status_of_fault = 121;
    if (remote.status >= first_status_of_fault)
        throw ServerError(
            fmt::format("a tool was killed on a worker, or could not write (status {})", remote.status));
    const std::optional<std::vector<Access>> accesses = parse_trace(text_of("accesses"));
    if (!accesses) throw ServerError("its workers do not allow ptrace", ServerError::Kind::refused);
    const double seconds = static_cast<double>(parse_unsigned(usage[1]).value_or(0)) / 1e6;
    ToolResult end{.status = remote.status,
                   .was_cached = remote.was_cached,
                   .cost = {.memory = parse_unsigned(usage[0]).value_or(0) * 1024,
                            .processor_seconds = seconds,
                            .remote_seconds = seconds},
                   .out = text_of("out"),
                   .err = text_of("err"),
                   .accesses = as_seen_here(*accesses, action, request, site.files)};
    // None is written until all are here, since the tool may yet have to run locally.
    std::map<std::string, std::string> outputs;
    for (const std::string& path : action.outputs) {
        if (!path.starts_with(action_files)) continue;
        const std::string name = path.substr(action_files.size());
        const bool was_written = std::ranges::any_of(*accesses, [&](const Access& access) {
            return access.kind == Access::Kind::wrote && access.path == std::string(call_folder) + name;
        });
        if (remote.outputs.contains(path)) {
            outputs[name] = server.download(remote.outputs.at(path));
        } else if (was_written && remote.status == 0) {
            throw ServerError("it lost an output");
        }
    }
    for (const auto& [name, content] : outputs) write_file(site.files.intermediates / name, content);
    return end;
}

}  // namespace relctl
