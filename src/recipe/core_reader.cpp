// Decides which keys apply to a core, has the table read them, and checks what no single key can.

#include "recipe/core_reader.hpp"

#include <fmt/format.h>

#include "gpu/catalog.hpp"

namespace relctl {
namespace {

// `defaults` may have both `sources` and a `command`. Then the one that the core itself has wins.
void choose_method(CoreTemplate& written, CoreSettings& core, Reader& reader) {
    const bool is_command =
        written.find("command") != nullptr && (written.is_own("command") || !written.is_own("sources"));
    if (is_command) core.method = CommandSettings();
    written.drop(key_names(core_keys(), [&](const CoreKey& key) { return !applies_to(key, core); }),
                 is_command ? "which has a `command`" : "which has no `command`",
                 "a core has either `sources`, or `command` and `outputs`", reader);
    // A default `library` was then meant for the sources.
    if (is_command && !written.is_own("library") && written.is_default("sources"))
        written.drop({"library"}, "", "", reader);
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
    values.insert({{"tag", written.tag()}, {"cuda", std::nullopt}, {"cuda_major", std::nullopt}});
    if (has_cuda) {
        // After a problem with `cuda`, its placeholders should not add more.
        const Version version = core.cuda ? core.cuda->version : Version{{0, 0}};
        values["cuda"] = version.first(2).text();
        values["cuda_major"] = version.first(1).text();
    }
    return values;
}

void check_compiled(const CoreTemplate& written, const CoreSettings& core, Reader& reader) {
    if (Reader::items(written.find("sources")).empty()) {
        reader.complain(written.name(), written.tag() + " has neither `sources` nor `command`",
                        "list its sources, or give the command that builds it");
    }
    const CompileSettings& compile = *core.compiled();
    for (const SourceGroup& group : core.groups) {
        if (compile.rdc && group.archs != core.archs()) {
            reader.complain(*written.find("groups"),
                            "a device link takes one arch list, so a group cannot have its own",
                            "drop `rdc` and `lto`, or the group's `archs`");
        }
        if (compile.clang && (compile.rdc || !format_dotted(group.archs))) {
            reader.complain(
                *written.find("compiler"),
                "with clang, relctl builds no device links, shared stage 1 or PTX without its cubin",
                "use nvcc, or a plainer arch list");
        }
    }
}

}  // namespace

CoreSettings read_core(const KeyContext& context, CoreTemplate written, const CoreOptions& options) {
    Reader& reader = context.reader;
    CoreSettings core;
    choose_method(written, core, reader);

    const YamlNode* cuda = written.find("cuda");
    const bool has_cuda = cuda != nullptr && lower(cuda->text) != "none";
    if (has_cuda) {
        core.cuda = read_cuda(context, *cuda);
        if (core.cuda) core.cuda->has_trial_archs = options.trial_archs.has_value();
    } else {
        written.drop(key_names(core_keys(), std::mem_fn(&CoreKey::needs_cuda)), "which has no `cuda`",
                     "set `cuda`, or remove the key", reader);
    }
    written.fill(placeholders_of(written, core, options, has_cuda), reader);
    if (written.find("image") != nullptr) {
        written.drop({"packages"}, "which has an `image`",
                     "packages go into the built-in builder; use `setup` in an image", reader);
    }

    const CoreContext core_context{context, written, options, has_cuda};
    for (const CoreKey& key : core_keys()) {
        if (key.value.read && applies_to(key, core))
            key.value.read(core_context, written.find(key.name), core);
    }
    if (auto* compile = std::get_if<CompileSettings>(&core.method)) {
        compile->rdc = compile->rdc || compile->lto;
        check_compiled(written, core, reader);
    } else if (Reader::items(written.find("outputs")).empty()) {
        reader.complain(written.name(), written.tag() + " has a `command` but no `outputs`",
                        "list the files that the command leaves");
    }
    const bool has_torch = core.command() != nullptr && core.command()->torch;
    if (has_torch) append(core.placement.external, {"libtorch*.so", "libc10*.so", "libcudart.so.*"});
    if ((has_torch || !core.environment.pip.empty()) && written.find("python") == nullptr) {
        reader.complain(written.name(), written.tag() + " uses Python packages, but has no `python`",
                        "name the versions to build for: python: [3.12]");
    }
    return core;
}

}  // namespace relctl
