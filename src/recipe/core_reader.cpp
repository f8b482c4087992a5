#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "cuda/catalog.hpp"
#include "recipe/archs.hpp"
#include "recipe/placeholders.hpp"
#include "recipe/values.hpp"
#include "wheel/metadata.hpp"

namespace relctl {
namespace {

constexpr const char* compile_keys =
    "sources include_dirs defines libraries library_dirs nvcc_flags cxx_flags c_flags link_flags rdc lto "
    "compiler compress";
constexpr const char* command_keys = "command setup inputs outputs cross torch";
constexpr const char* the_sources = "the source folder";

bool sets_targets(const std::string& flag) {
    return has(Strings{"-gencode", "--generate-code", "-arch", "--gpu-architecture", "-code", "--gpu-code"},
               flag.substr(0, flag.find_first_of("= ")));
}

// A scalar keeps the type that it looks like, unless it was quoted.
Json json_of(const YamlNode& node) {
    if (node.kind == YamlNode::Kind::list) return map_each(node.items, json_of);
    if (node.kind == YamlNode::Kind::null) return nullptr;
    if (node.kind == YamlNode::Kind::scalar) {
        const Json typed = Json::parse(node.text, nullptr, false);
        return !node.quoted && (typed.is_number_integer() || typed.is_boolean()) ? typed : Json(node.text);
    }
    Json object = Json::object();
    for (std::size_t i = 0; i < node.keys.size(); ++i) object[node.keys[i].text] = json_of(node.items[i]);
    return object;
}

class CoreReader {
public:
    CoreReader(const Recipe& recipe, const CoreRecipe& written, const CoreVariant& variant, Reader& reader)
        : recipe_(recipe), written_(written), variant_(variant), reader_(reader), keys_(written.keys) {}

    CorePlan read() {
        core_ = {.id = variant_.id,
                 .tag = written_.name.text,
                 .python = variant_.python,
                 .machine = variant_.machine};
        choose_kind();
        read_toolkit();
        for (std::size_t i = 0; i < keys_.keys.size(); ++i) {
            if (!has(Strings{"command", "setup"}, keys_.keys[i].text))
                substitute(keys_.items[i], placeholders(), reader_);
        }
        read_environment();
        read_placement();
        read_groups();
        is_command_ ? read_command_keys() : read_compile_keys();
        return std::move(core_);
    }

private:
    // A key with no value undoes a default.
    [[nodiscard]] const YamlNode* key(std::string_view name) const {
        const YamlNode* node = keys_.find(name);
        return node != nullptr && node->kind == YamlNode::Kind::null && is_own(name) &&
                       recipe_.root.find("defaults") != nullptr &&
                       recipe_.root.find("defaults")->find(name) != nullptr
                   ? nullptr
                   : node;
    }
    [[nodiscard]] bool is_own(std::string_view name) const { return has(written_.own_keys, name); }

    [[nodiscard]] std::map<std::string, std::string> placeholders() const {
        // After a problem with `cuda`, its placeholders should not add more.
        const Version cuda = has_cuda_ && core_.cuda.empty() ? Version{{0, 0}} : core_.cuda;
        return {{"tag", core_.tag},
                {"cuda", cuda.first(2).text()},
                {"cuda_major", cuda.first(1).text()},
                {"python", core_.python},
                {"machine", core_.machine}};
    }

    // Inherited keys that do not fit this core are dropped. Its own are problems.
    void drop(std::string_view names, std::string_view reason, const std::string& hint) {
        for (const std::string& name : split(names)) {
            const YamlNode* written =
                find_first(keys_.keys, [&](const YamlNode& each) { return each.text == name; });
            if (written == nullptr) continue;
            if (is_own(name) && key(name) != nullptr)
                reader_.complain(*written,
                                 fmt::format("`{}` has no effect in {}, {}", name, core_.tag, reason), hint);
            const auto index = written - keys_.keys.data();
            keys_.keys.erase(keys_.keys.begin() + index);
            keys_.items.erase(keys_.items.begin() + index);
        }
    }

    void choose_kind() {
        is_command_ = key("command") != nullptr && (is_own("command") || !is_own("sources"));
        if (is_command_) {
            drop(compile_keys, "which has a `command`",
                 "a core has either `sources`, or `command` and `outputs`");
            const YamlNode* defaults = recipe_.root.find("defaults");
            if (!is_own("library") && defaults != nullptr && defaults->find("sources") != nullptr)
                drop("library", "", "");
        } else {
            drop(command_keys, "which has no `command`",
                 "a core has either `sources`, or `command` and `outputs`");
        }
    }

    void read_toolkit() {
        const YamlNode* node = key("cuda");
        has_cuda_ = node != nullptr && lower(node->text) != "none";
        if (!has_cuda_) {
            drop("archs nvcc_flags rdc lto compress compiler", "which has no `cuda`",
                 "set `cuda`, or remove the key");
            return;
        }
        const std::optional<Version> version = reader_.version(node);
        if (!version) return;
        const Toolkit* toolkit = find_toolkit(recipe_.tables, *version);
        if (toolkit != nullptr && version->parts.size() <= 3) {
            core_.cuda = *version;
            core_.toolkit = *toolkit;
            return;
        }
        Strings known;
        for (const Toolkit& row : recipe_.tables.toolkits) {
            if (row.release.part(0) == version->part(0) || row.release.part(0) >= 12)
                known.push_back(row.release.text());
        }
        reader_.complain(*node, fmt::format("CUDA {} is not a release that relctl knows", node->text),
                         fmt::format("write one of {}, or describe it under `tables`", join(known)));
    }

    void read_environment() {
        core_.image = reader_
                          .parsed(key("image"),
                                  [](const std::string& name) {
                                      if (is_word(name, "._-/:@") && !name.starts_with('-')) return name;
                                      throw Malformed(fmt::format("`{}` is not the name of an image", name));
                                  })
                          .value_or("");
        if (key("image") != nullptr)
            drop("packages", "which has an `image`",
                 "packages go into the built-in builder; use `setup` in an image");
        core_.docker_host = reader_.text(key("docker_host")).value_or("");
        core_.packages = read_packages(reader_, key("packages"));
        core_.pip = read_requirements(reader_, key("pip"));
        core_.torch =
            reader_
                .parsed(
                    key("torch"),
                    [](const std::string& text) {
                        if (const std::optional<Version> oldest = Version::parse(trim(text, ">= ")))
                            return *oldest;
                        throw Malformed(fmt::format(
                            R"(`{}` is not the oldest torch to allow, such as ">=2.4"; `pip` pins the one to use)",
                            text));
                    })
                .value_or(Version{});
        if ((!core_.torch.empty() || !core_.pip.empty()) && core_.python.empty() &&
            key("python") == nullptr) {
            reader_.complain(written_.name, core_.tag + " uses Python packages, but has no `python`",
                             "name the versions to build for: python: [3.12]");
        }
        core_.launcher =
            reader_.choice(key("launcher"), {"sccache", "none"}).value_or("none") == "none" ? "" : "sccache";
        core_.network = reader_.boolean(key("network")).value_or(false);
        core_.env = read_variables(reader_, key("env"));
        core_.pass_env = read_variable_names(reader_, key("pass_env"));
        core_.timeout_seconds = reader_.parsed(key("timeout"), parse_duration).value_or(0);
        const Support own = read_support(reader_, key("support"), recipe_.tables);
        core_.promise = {.gpus = own.gpus.value_or(recipe_.support.gpus.value_or(std::vector<Gpu>())),
                         .driver = own.driver.value_or(recipe_.support.driver.value_or(0))};
    }

    void read_sidecar(const YamlNode* node) {
        const YamlNode* name = node;
        if (node != nullptr && node->kind == YamlNode::Kind::map) {
            reader_.mapping(node, "`sidecar`", {"name", "entries"});
            name = node->find("name");
            const YamlNode* entries = node->find("entries");
            if (entries != nullptr && entries->kind != YamlNode::Kind::map)
                reader_.complain(*entries, "`entries` must be a mapping");
            for (std::size_t i = 0; entries != nullptr && i < entries->keys.size(); ++i) {
                const YamlNode& entry = entries->keys[i];
                if (has(Strings{"format", "abi", "archs", "cuda", "ptx", "sha256", "flags"}, entry.text)) {
                    reader_.complain(entry, fmt::format("relctl writes `{}` itself", entry.text),
                                     "choose another name for the entry");
                }
                core_.sidecar_entries[entry.text] = json_of(entries->items[i]);
            }
        }
        if (name == nullptr || lower(name->text) == "true") return;
        core_.sidecar = has(Strings{"false", "none", "no"}, lower(name->text))
                            ? ""
                            : read_inner_path(reader_, name, "the core's folder").value_or("");
        if (!core_.sidecar.empty() && !core_.sidecar.ends_with(".json"))
            reader_.complain(*name, "a sidecar's name must end in .json");
    }

    void read_placement() {
        if (key("dest") == nullptr)
            reader_.complain(written_.name, core_.tag + " has no `dest`",
                             "name its folder in the wheel, such as demo/lib/{tag}");
        core_.dest = read_inner_path(reader_, key("dest"), "the wheel").value_or("");
        if (cut(core_.dest, "/").first.ends_with(".dist-info"))
            reader_.complain(*key("dest"), "a core cannot go into the wheel's metadata folder");
        core_.library = read_inner_path(reader_, key("library"), "the core's folder")
                            .value_or(is_command_ ? "" : "lib" + core_.tag + ".so");
        if (key("library") != nullptr && (core_.library.empty() || core_.library.ends_with(".json"))) {
            reader_.complain(*key("library"), "this cannot be a library's name",
                             "write something like libdemo_core.so");
        }
        core_.abi = reader_.integer(key("abi"));
        read_sidecar(key("sidecar"));
        core_.external = reader_.texts(key("external"));
        if (!core_.torch.empty())
            append(core_.external, Strings{"libtorch*.so", "libc10*.so", "libcudart.so.*"});
        core_.vendor = reader_.texts(key("vendor"));
        core_.requirements = read_requirements(reader_, key("requires"));
        core_.variant =
            reader_
                .parsed(key("variant"),
                        [](const std::string& text) {
                            if (text.empty() || is_word(text, "._-")) return text;
                            throw Malformed(fmt::format("`{}` cannot be part of a wheel's name", text));
                        })
                .value_or(core_.tag);
        core_.priority = reader_.integer(key("priority")).value_or(0);
    }

    Strings find_sources(const YamlNode* node) {
        Strings files;
        for (const YamlNode* item : Reader::items(node)) {
            const std::optional<std::string> pattern = read_inner_path(reader_, item, the_sources);
            if (!pattern || !variant_.find_sources || !fs::is_directory(recipe_.source)) continue;
            Strings found = expand_glob(recipe_.source, *pattern);
            std::erase_if(found,
                          [&](const std::string& file) { return fs::is_directory(recipe_.source / file); });
            if (found.empty())
                reader_.complain(*item, fmt::format("no file matches `{}`", *pattern),
                                 "paths are relative to " + recipe_.source.string());
            for (const std::string& file : found) {
                if (const std::string flaw = source_flaw(file); !flaw.empty())
                    reader_.complain(*item, file + flaw, "narrow the pattern, or rename or move the file");
                if (!has(files, file)) files.push_back(file);
            }
        }
        return files;
    }

    [[nodiscard]] std::string source_flaw(const std::string& file) const {
        const std::string extension = fs::path(file).extension().string();
        if (!has(Strings{".cu", ".cpp", ".cc", ".cxx", ".c"}, extension))
            return " is not a .cu, .cpp, .cc, .cxx or .c file";
        if (extension == ".cu" && !has_cuda_) return fmt::format(" is CUDA, but {} has no `cuda`", core_.tag);
        if (has_control_character(file) || file.find_first_of("\"\\") != std::string::npos) {
            return " has a double quote, a backslash or a control character in its path, which compilers "
                   "mishandle";
        }
        if (!fs::exists(recipe_.source / file) || !is_within(recipe_.source / file, recipe_.source))
            return " is a link that leads out of the source folder";
        return {};
    }

    Strings read_defines(const YamlNode* node) {
        if (node == nullptr || node->kind != YamlNode::Kind::map) return reader_.texts(node);
        return map_each(node->keys, [&](const YamlNode& name) {
            const YamlNode* value = node->find(name.text);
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
        if (std::ranges::any_of(flags, has_control_character))
            reader_.complain(*node, "a flag holds a line break or another control character");
        return flags;
    }

    void add_flags(SourceGroup& group, const std::function<const YamlNode*(std::string_view)>& find) {
        const Strings defines = read_defines(find("defines"));
        if (std::ranges::any_of(defines, has_control_character))
            reader_.complain(*find("defines"), "a define holds a line break or another control character");
        append(group.defines, defines);
        append(group.cxx_flags, read_flags(find("cxx_flags")));
        append(group.c_flags, read_flags(find("c_flags")));
        for (const std::string& flag : read_flags(find("nvcc_flags"))) {
            if (sets_targets(flag))
                reader_.complain(find("nvcc_flags")->location(flag),
                                 fmt::format("`{}` chooses targets", flag),
                                 "put them in `archs`, which takes nvcc's flags too");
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
        if (!core_.cuda.empty())
            main.archs =
                read_archs(core_.trial ? &trial : key("archs"), written_.name, core_, recipe_, reader_);
        add_flags(main, [&](std::string_view name) { return key(name); });
        core_.groups = {main};
        const Strings allowed =
            is_command_ ? Strings{"archs"} : split("sources archs defines nvcc_flags cxx_flags c_flags");
        for (const YamlNode* node : Reader::items(key("groups"))) {
            if (!reader_.mapping(node, "a group", allowed, {allowed[0]}) ||
                (!has_cuda_ && !is_own("groups") && node->find("archs") != nullptr))
                continue;
            SourceGroup group = main;
            group.sources = find_sources(node->find("sources"));
            if (node->find("archs") != nullptr && !core_.cuda.empty())
                group.archs = read_archs(node->find("archs"), *node, core_, recipe_, reader_);
            add_flags(group, [&](std::string_view name) { return node->find(name); });
            // A file belongs to the last group that names it.
            for (SourceGroup& earlier : core_.groups)
                std::erase_if(earlier.sources,
                              [&](const std::string& file) { return has(group.sources, file); });
            core_.groups.push_back(std::move(group));
        }
    }

    void read_command_keys() {
        if (Reader::items(key("outputs")).empty())
            reader_.complain(written_.name, core_.tag + " has a `command` but no `outputs`",
                             "list the files that the command leaves");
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
        if (mode == "size" && !is_offered && !core_.cuda.empty())
            reader_.complain(*key("compress"), "`compress: size` needs nvcc 12.8 or later");
        core_.compile.compress = is_offered && (mode == "size" || (mode == "auto" && is_free && !user_chose));
    }

    void read_compile_keys() {
        if (Reader::items(key("sources")).empty())
            reader_.complain(written_.name, core_.tag + " has neither `sources` nor `command`",
                             "list its sources, or give the command that builds it");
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
            if (compile.clang && (compile.rdc || !format_archs(group.archs, Dialect::torch))) {
                reader_.complain(
                    *key("compiler"),
                    "with clang, relctl builds no device links, shared stage 1 or PTX without its cubin",
                    "use nvcc, or a plainer arch list");
            }
        }
    }

    const Recipe& recipe_;
    const CoreRecipe& written_;
    const CoreVariant& variant_;
    Reader& reader_;
    YamlNode keys_;
    CorePlan core_;
    bool is_command_ = false;
    bool has_cuda_ = false;
};

}  // namespace

CorePlan resolve_core(const Recipe& recipe, const CoreRecipe& core, const CoreVariant& variant,
                      Reader& reader) {
    return CoreReader(recipe, core, variant, reader).read();
}

}  // namespace relctl
