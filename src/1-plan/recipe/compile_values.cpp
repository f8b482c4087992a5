#include "recipe/compile_values.hpp"

#include <fmt/format.h>
#include <set>

#include "base/paths.hpp"

namespace relctl {
namespace {

std::optional<std::string> source_flaw(const CoreContext& context, const std::string& file) {
    const fs::path& root = context.recipe.source;
    if (!is_source_file(file)) return " is not a .cu, .cpp, .cc, .cxx or .c file";
    if (file.ends_with(".cu") && !context.has_cuda)
        return fmt::format(" is CUDA, but {} has no `cuda`", context.core.tag());
    if (has_control_character(file) || file.find_first_of("\"\\") != std::string::npos) {
        return " has a double quote, a backslash or a control character in its path, which compilers "
               "mishandle";
    }
    if (!fs::exists(root / file) || !is_within(root / file, root))
        return " is a link that leads out of the source folder";
    return std::nullopt;
}

Strings read_flags(const KeyContext& context, const YamlNode& node) {
    Strings flags = context.reader.arguments(&node);
    if (node.kind == YamlNode::Kind::scalar) {
        flags = split(node.text);
        if (flags.size() > 1 && node.text.find_first_of("\"'") != std::string::npos) {
            context.reader.complain(node, "quotes have no meaning in a string of flags",
                                    "write a list, with one flag in each item");
        }
    }
    if (std::ranges::any_of(flags, has_control_character)) {
        context.reader.complain(node, "a flag holds a line break or another control character");
    }
    return flags;
}

Strings read_nvcc_flags(const KeyContext& context, const YamlNode& node) {
    const Strings target_flags{"-gencode",           "--generate-code", "-arch",
                               "--gpu-architecture", "-code",           "--gpu-code"};
    Strings flags = read_flags(context, node);
    for (const std::string& flag : flags) {
        if (std::ranges::contains(target_flags, flag.substr(0, flag.find_first_of("= ")))) {
            context.reader.complain(node.location(flag), fmt::format("`{}` chooses targets", flag),
                                    "put them in `archs`, which takes nvcc's flags too");
        }
        if (!flag.starts_with("-D") && flag.find_first_of("$`;&|<>") != std::string::npos) {
            context.reader.complain(node.location(flag), fmt::format("nvcc would hand `{}` to a shell", flag),
                                    "use `defines` and `include_dirs` for such text");
        }
    }
    return flags;
}

Strings read_defines(const KeyContext& context, const YamlNode& node) {
    Strings defines = node.kind == YamlNode::Kind::map ? Strings() : context.reader.texts(&node);
    for (std::size_t i = 0; i < node.keys.size(); ++i) {
        const bool has_value = node.items[i].kind != YamlNode::Kind::null;
        defines.push_back(node.keys[i].text +
                          (has_value ? "=" + context.reader.text(&node.items[i]).value_or("") : ""));
    }
    if (std::ranges::any_of(defines, has_control_character)) {
        context.reader.complain(node, "a define holds a line break or another control character");
    }
    return defines;
}

Strings read_folders(const KeyContext& context, const YamlNode& node) {
    Strings folders;
    for (const YamlNode* item : Reader::items(&node)) {
        const std::optional<std::string> folder =
            item->text.starts_with('/') ? item->text : types::path(the_sources).read(context, *item);
        if (folder) folders.push_back(folder->empty() ? "." : *folder);
    }
    return folders;
}

}  // namespace

bool is_source_file(const std::string& path) {
    return std::ranges::contains(Strings{".cu", ".cpp", ".cc", ".cxx", ".c"},
                                 fs::path(path).extension().string());
}

Strings read_sources(const CoreContext& context, const YamlNode* node) {
    const fs::path& root = context.recipe.source;
    Strings files;
    std::set<std::string> seen;
    for (const YamlNode* item : Reader::items(node)) {
        const std::optional<std::string> pattern = types::path(the_sources).read(context, *item);
        if (!pattern || !context.options.find_sources || !fs::is_directory(root)) continue;
        Strings found = expand_glob(root, *pattern);
        std::erase_if(found, [&](const std::string& file) { return fs::is_directory(root / file); });
        if (found.empty()) {
            context.reader.complain(*item, fmt::format("no file matches `{}`", *pattern),
                                    "paths are relative to " + root.string());
        }
        for (const std::string& file : found) {
            if (const std::optional<std::string> flaw = source_flaw(context, file)) {
                context.reader.complain(*item, file + *flaw,
                                        "narrow the pattern, or rename or move the file");
            }
            if (seen.insert(file).second) files.push_back(file);
        }
    }
    return files;
}

namespace types {

Type<Strings> flags() { return {.schema = texts().schema, .read = read_flags}; }

Type<Strings> nvcc_flags() { return {.schema = texts().schema, .read = read_nvcc_flags}; }

Type<Strings> defines() {
    return {.schema = {{"anyOf", {texts().schema, {{"type", "object"}}}}}, .read = read_defines};
}

Type<Strings> folders() { return {.schema = texts().schema, .read = read_folders}; }

}  // namespace types

}  // namespace relctl
