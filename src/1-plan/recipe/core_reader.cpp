// Decides which keys apply to a core, has the table read them, and checks what no single key can.

#include <fmt/format.h>

#include "gpu/catalog.hpp"
#include "recipe/core_keys.hpp"

namespace relctl {
namespace {

// `defaults` may name more than one way to build. Then the one that the core itself has wins.
void choose_method(const KeyContext& context, CoreTemplate& written, CoreSettings& core) {
    Reader& reader = context.reader;
    const bool has_code = written.find("sources") != nullptr || written.find("command") != nullptr;
    const bool has_own_code = written.is_own("sources") || written.is_own("command");
    const std::optional<bool> asks_for_backend = reader.boolean(written.find("backend"));
    const bool is_backend = asks_for_backend
                                ? *asks_for_backend && (written.is_own("backend") || !has_own_code)
                                : context.recipe.matrix && !has_code;
    const bool is_command = !is_backend && written.find("command") != nullptr &&
                            (written.is_own("command") || !written.is_own("sources"));
    if (is_backend) core.method = BackendSettings();
    if (is_command) core.method = CommandSettings();
    Strings unfit = key_names(core_keys(), [&](const CoreKey& key) { return !applies_to(key, core); });
    std::erase(unfit, "backend");
    if (is_backend) append(unfit, {"dest"});
    written.drop(unfit,
                 is_backend ? "which the project's backend builds"
                            : (is_command ? "which has a `command`" : "which has no `command`"),
                 "a core has either `sources`, or `command` and `outputs`, or `backend`", reader);
    // A default `library` was then meant for the sources.
    if (core.compiled() == nullptr && !written.is_own("library") && written.is_default("sources"))
        written.forget({"library"});
}

std::optional<Cuda> read_cuda(const KeyContext& context, const YamlNode& node) {
    const std::optional<Version> version = context.reader.version(&node);
    if (!version) return std::nullopt;
    const Toolkit* toolkit = find_toolkit(context.recipe.tables, *version);
    if (toolkit != nullptr && version->parts.size() <= 3)
        return Cuda{.version = *version, .toolkit = *toolkit};
    Strings known;
    for (const Toolkit& row : context.recipe.tables.toolkits) {
        if (row.release.part(0) == version->part(0) || row.release.part(0) >= 12)
            known.push_back(row.release.text());
    }
    context.reader.complain(node, fmt::format("CUDA {} is not a release that relctl knows", node.text),
                            fmt::format("write one of {}, or describe it under `tables`", join(known)));
    return std::nullopt;
}

Placeholders placeholders_of(const CoreTemplate& written, const CoreSettings& core,
                             const CoreOptions& options, bool has_cuda) {
    Placeholders values = options.axes;
    values.insert({{"tag", written.tag()},
                   {"cuda", std::nullopt},
                   {"cuda_major", std::nullopt},
                   {"cuda_nodot", std::nullopt}});
    if (options.torch) values.emplace("torch_nodot", replace_all(options.torch->version.text(), ".", ""));
    if (has_cuda) {
        // After a problem with `cuda`, its placeholders should not add more.
        const Version version = core.cuda ? core.cuda->version : Version{{0, 0}};
        values["cuda"] = version.first(2).text();
        values["cuda_major"] = version.first(1).text();
        values["cuda_nodot"] = replace_all(version.first(2).text(), ".", "");
    }
    return values;
}

void check_compiled(const CoreTemplate& written, const CoreSettings& core, Reader& reader) {
    if (Reader::items(written.find("sources")).empty()) {
        reader.complain(written.name(), written.tag() + " has neither `sources` nor `command`",
                        "list its sources, give the command that builds it, or set `backend: true`");
    }
    const CompileSettings& compile = *core.compiled();
    for (const SourceGroup& group : core.groups) {
        if (compile.rdc && group.archs != core.archs()) {
            reader.complain(*written.find("groups"),
                            "a device link takes one arch list, so a group cannot have its own",
                            "drop `rdc` and `lto`, or the group's `archs`");
        }
        if (compile.clang && (compile.rdc || !format_dotted(group.archs))) {
            reader.complain(*written.find("compiler"),
                            "with clang, relctl cannot make a device link, several targets from one PTX, or "
                            "PTX without machine code for the same arch",
                            "use nvcc, or a plainer arch list");
        }
    }
}

}  // namespace

CoreSettings read_core(const KeyContext& context, CoreTemplate written, const CoreOptions& options) {
    Reader& reader = context.reader;
    CoreSettings core;
    choose_method(context, written, core);

    const YamlNode* cuda = written.find("cuda");
    const bool has_cuda = cuda != nullptr && lower(cuda->text) != "none";
    if (has_cuda) {
        core.cuda = read_cuda(context, *cuda);
        if (core.cuda) core.cuda->has_trial_archs = options.trial_archs.has_value();
    } else {
        written.drop(key_names(core_keys(), std::mem_fn(&CoreKey::needs_cuda)), "which has no `cuda`",
                     "set `cuda`, or remove the key", reader);
    }
    const Placeholders placeholders = placeholders_of(written, core, options, has_cuda);
    written.fill(placeholders, reader);
    core.environment.torch = options.torch;
    if (written.find("image") != nullptr) {
        written.drop({"packages", "toolkit"}, "which has an `image`",
                     "packages go into the built-in builder; use `setup` in an image", reader);
    }

    const CoreContext core_context{context, written, options, has_cuda, placeholders};
    for (const CoreKey& key : core_keys()) {
        if (key.value.read && applies_to(key, core))
            key.value.read(core_context, written.find(key.name), core);
    }
    if (auto* compile = std::get_if<CompileSettings>(&core.method)) {
        compile->rdc = compile->rdc || compile->lto;
        check_compiled(written, core, reader);
    } else if (core.command() != nullptr && Reader::items(written.find("outputs")).empty()) {
        reader.complain(written.name(), written.tag() + " has a `command` but no `outputs`",
                        "list the files that the command leaves");
    }
    if (core.own_build() != nullptr && !core.own_build()->downloads.empty() && core.environment.network) {
        reader.complain(*written.find("network"),
                        "a build with `downloads` is offline, but `network` is true",
                        "remove one of the two");
    }
    const bool has_torch = core.command() != nullptr && core.command()->torch;
    if (has_torch) append(core.placement.external, {"libtorch*.so", "libc10*.so", "libcudart.so.*"});
    const bool uses_packages = has_torch || options.torch || !core.environment.pip.empty();
    if (uses_packages && written.find("python") == nullptr && !core.environment.python) {
        reader.complain(written.name(), written.tag() + " uses Python packages, but has no `python`",
                        "name the versions to build for: python: [3.12]");
    }
    return core;
}

}  // namespace relctl
