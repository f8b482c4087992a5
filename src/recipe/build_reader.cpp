#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "recipe/archs.hpp"
#include "recipe/core_keys.hpp"
#include "recipe/values.hpp"

namespace relctl {
namespace {

constexpr const char* the_sources = "the source folder";

bool sets_targets(const std::string& flag) {
    return has(Strings{"-gencode", "--generate-code", "-arch", "--gpu-architecture", "-code", "--gpu-code"},
               flag.substr(0, flag.find_first_of("= ")));
}

class BuildReader {
public:
    BuildReader(CoreKeys& keys, const CoreVariant& variant, CorePlan& core)
        : keys_(keys), variant_(variant), core_(core) {}

    void read() {
        if (key("command") != nullptr) read_command_keys();
        read_groups();
        if (!core_.command) read_compile_keys();
    }

private:
    [[nodiscard]] const YamlNode* key(std::string_view name) const { return keys_.find(name); }

    Strings find_sources(const YamlNode* node) {
        Strings files;
        std::set<std::string> seen;
        for (const YamlNode* item : Reader::items(node)) {
            const std::optional<std::string> pattern = read_inner_path(reader_, item, the_sources);
            if (!pattern || !variant_.find_sources || !fs::is_directory(recipe_.source)) continue;
            Strings found = expand_glob(recipe_.source, *pattern);
            std::erase_if(found,
                          [&](const std::string& file) { return fs::is_directory(recipe_.source / file); });
            if (found.empty()) {
                reader_.complain(*item, fmt::format("no file matches `{}`", *pattern),
                                 "paths are relative to " + recipe_.source.string());
            }
            for (const std::string& file : found) {
                if (const std::string flaw = source_flaw(file); !flaw.empty()) {
                    reader_.complain(*item, file + flaw, "narrow the pattern, or rename or move the file");
                }
                if (seen.insert(file).second) files.push_back(file);
            }
        }
        return files;
    }

    [[nodiscard]] std::string source_flaw(const std::string& file) const {
        if (!is_source_file(file)) return " is not a .cu, .cpp, .cc, .cxx or .c file";
        if (file.ends_with(".cu") && !has_cuda_) {
            return fmt::format(" is CUDA, but {} has no `cuda`", core_.tag);
        }
        if (has_control_character(file) || file.find_first_of("\"\\") != std::string::npos) {
            return " has a double quote, a backslash or a control character in its path, which compilers "
                   "mishandle";
        }
        if (!fs::exists(recipe_.source / file) || !is_within(recipe_.source / file, recipe_.source)) {
            return " is a link that leads out of the source folder";
        }
        return {};
    }

    Strings read_defines(const YamlNode* node) {
        if (node == nullptr || node->kind != YamlNode::Kind::map) return reader_.texts(node);
        return map_each(node->keys, [&](const YamlNode& name) {
            const YamlNode* value = &node->items[static_cast<std::size_t>(&name - node->keys.data())];
            return value->kind == YamlNode::Kind::null ? name.text
                                                       : name.text + "=" + reader_.text(value).value_or("");
        });
    }

    // A lone string is split at spaces; in a list each item is one argument.
    Strings read_flags(const YamlNode* node) {
        Strings flags = reader_.arguments(node);
        if (node != nullptr && node->kind == YamlNode::Kind::scalar) {
            flags = split(node->text);
            if (flags.size() > 1 && node->text.find_first_of("\"'") != std::string::npos) {
                reader_.complain(*node, "quotes have no meaning in a string of flags",
                                 "write a list, with one flag in each item");
            }
        }
        if (std::ranges::any_of(flags, has_control_character)) {
            reader_.complain(*node, "a flag holds a line break or another control character");
        }
        return flags;
    }

    void add_flags(SourceGroup& group, const std::function<const YamlNode*(std::string_view)>& find) {
        const Strings defines = read_defines(find("defines"));
        if (std::ranges::any_of(defines, has_control_character)) {
            reader_.complain(*find("defines"), "a define holds a line break or another control character");
        }
        append(group.defines, defines);
        append(group.cxx_flags, read_flags(find("cxx_flags")));
        append(group.c_flags, read_flags(find("c_flags")));
        for (const std::string& flag : read_flags(find("nvcc_flags"))) {
            if (sets_targets(flag)) {
                reader_.complain(find("nvcc_flags")->location(flag),
                                 fmt::format("`{}` chooses targets", flag),
                                 "put them in `archs`, which takes nvcc's flags too");
            }
            if (!flag.starts_with("-D") && flag.find_first_of("$`;&|<>") != std::string::npos) {
                reader_.complain(find("nvcc_flags")->location(flag),
                                 fmt::format("nvcc would hand `{}` to a shell", flag),
                                 "use `defines` and `include_dirs` for such text");
            }
            group.nvcc_flags.push_back(flag);
        }
    }

    void read_groups() {
        SourceGroup main{.sources = find_sources(key("sources"))};
        const YamlNode trial{.kind = YamlNode::Kind::scalar, .text = variant_.archs.value_or("")};
        core_.trial = variant_.archs && has_cuda_;
        if (!core_.cuda.empty()) {
            main.archs = read_archs(core_.trial ? &trial : key("archs"), keys_.name, core_, recipe_, reader_);
        }
        add_flags(main, [&](std::string_view name) { return key(name); });
        core_.groups = {main};
        const Strings allowed =
            core_.command ? Strings{"archs"} : split("archs sources defines nvcc_flags cxx_flags c_flags");
        for (const YamlNode* node : Reader::items(key("groups"))) {
            if (!reader_.mapping(node, "a group", allowed, {core_.command ? "archs" : "sources"}) ||
                (!has_cuda_ && !keys_.is_own("groups") && node->find("archs") != nullptr)) {
                continue;
            }
            SourceGroup group = main;
            group.sources = find_sources(node->find("sources"));
            if (node->find("archs") != nullptr && !core_.cuda.empty()) {
                group.archs = read_archs(node->find("archs"), *node, core_, recipe_, reader_);
            }
            add_flags(group, [&](std::string_view name) { return node->find(name); });
            // A file belongs to the last group that names it.
            const std::set<std::string> taken(group.sources.begin(), group.sources.end());
            for (SourceGroup& earlier : core_.groups) {
                std::erase_if(earlier.sources, [&](const std::string& file) { return taken.contains(file); });
            }
            core_.groups.push_back(std::move(group));
        }
    }

    void read_command_keys() {
        if (Reader::items(key("outputs")).empty()) {
            reader_.complain(keys_.name, core_.tag + " has a `command` but no `outputs`",
                             "list the files that the command leaves");
        }
        core_.command = CommandSettings{.command = read_command(reader_, key("command")),
                                        .setup = read_command(reader_, key("setup")),
                                        .inputs = read_inner_paths(reader_, key("inputs"), the_sources),
                                        .outputs = read_inner_paths(reader_, key("outputs"), the_sources),
                                        .cross = reader_.boolean(key("cross")).value_or(false)};
        for (const YamlNode* item :
             variant_.find_sources ? Reader::items(key("inputs")) : Reader::items(nullptr)) {
            if (!stays_inside(item->text) || !expand_glob(recipe_.source, item->text).empty()) continue;
            reader_.complain(*item, fmt::format("no file matches `{}`", item->text),
                             "paths are relative to " + recipe_.source.string());
        }
    }

    // An absolute folder is one in the image.
    Strings read_folders(const YamlNode* node) {
        Strings folders;
        for (const YamlNode* item : Reader::items(node)) {
            const std::optional<std::string> folder =
                item->text.starts_with('/') ? item->text : read_inner_path(reader_, item, the_sources);
            if (folder) folders.push_back(folder->empty() ? "." : *folder);
        }
        return folders;
    }

    [[nodiscard]] bool has_nvcc_flag(const Strings& prefixes) const {
        return std::ranges::any_of(core_.groups[0].nvcc_flags,
                                   [&](const std::string& flag) { return matches_any(prefixes, flag); });
    }

    // The smallest mode needs driver 550: free on CUDA 13, and on CUDA 12 only if that was promised.
    void choose_compression() {
        const std::string mode =
            reader_.choice(key("compress"), {"auto", "size", "default"}).value_or("auto");
        const bool is_offered = core_.cuda >= Version{{12, 8}} && !core_.compile.clang;
        const bool is_free = std::max(core_.toolkit.cubin_driver, core_.promise.driver) >= zstd_driver;
        const bool user_chose = has_nvcc_flag({"*compress*"});
        if (mode == "size" && !is_offered && !core_.cuda.empty()) {
            reader_.complain(*key("compress"), "`compress: size` needs nvcc 12.8 or later");
        }
        core_.compile.compress = is_offered && (mode == "size" || (mode == "auto" && is_free && !user_chose));
    }

    void read_compile_keys() {
        if (Reader::items(key("sources")).empty()) {
            reader_.complain(keys_.name, core_.tag + " has neither `sources` nor `command`",
                             "list its sources, or give the command that builds it");
        }
        const bool lists_lto =
            has(map_each(core_.archs().targets(), std::mem_fn(&Target::kind)), CodeKind::lto);
        CompileSettings& compile = core_.compile;
        compile = {
            .include_dirs = read_folders(key("include_dirs")),
            .libraries = reader_.texts(key("libraries")),
            .library_dirs = read_folders(key("library_dirs")),
            .link_flags = read_flags(key("link_flags")),
            .rdc =
                reader_.boolean(key("rdc"))
                    .value_or(has_nvcc_flag({"-rdc", "-rdc=true", "-dc", "--relocatable-device-code=true"})),
            .lto = reader_.boolean(key("lto")).value_or(has_nvcc_flag({"-dlto"})) || lists_lto,
            .clang = reader_.choice(key("compiler"), {"nvcc", "clang"}) == "clang"};
        compile.rdc = compile.rdc || compile.lto;
        choose_compression();
        for (const SourceGroup& group : core_.groups) {
            if (compile.rdc && group.archs != core_.archs()) {
                reader_.complain(*key("groups"),
                                 "a device link takes one arch list, so a group cannot have its own",
                                 "drop `rdc` and `lto`, or the group's `archs`");
            }
            if (compile.clang && (compile.rdc || !format_dotted(group.archs))) {
                reader_.complain(
                    *key("compiler"),
                    "with clang, relctl builds no device links, shared stage 1 or PTX without its cubin",
                    "use nvcc, or a plainer arch list");
            }
        }
    }

    CoreKeys& keys_;
    const CoreVariant& variant_;
    CorePlan& core_;
    const Recipe& recipe_ = keys_.recipe;
    Reader& reader_ = keys_.reader;
    // Even if its value was wrong, which should cause no further complaints.
    const bool has_cuda_ = key("cuda") != nullptr && lower(key("cuda")->text) != "none";
};

}  // namespace

void read_build(CoreKeys& keys, const CoreVariant& variant, CorePlan& core) {
    BuildReader(keys, variant, core).read();
}

}  // namespace relctl
