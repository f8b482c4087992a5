#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "cuda/catalog.hpp"
#include "recipe/core_keys.hpp"
#include "recipe/keys.hpp"
#include "recipe/values.hpp"

namespace relctl {
namespace {

Strings keys_for(AppliesTo kind) {
    return key_names([&](const Key& key) { return key.applies_to == kind; });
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
        : recipe_(recipe),
          written_(written),
          variant_(variant),
          reader_(reader),
          keys_(recipe, written, reader) {}

    CorePlan read() {
        core_ = {.id = variant_.id,
                 .tag = written_.name.text,
                 .python = variant_.python,
                 .machine = variant_.machine};
        choose_kind();
        read_toolkit();
        keys_.fill_placeholders(placeholders());
        read_environment();
        read_placement();
        read_build(keys_, variant_, core_);
        return std::move(core_);
    }

private:
    [[nodiscard]] const YamlNode* key(std::string_view name) const { return keys_.find(name); }

    [[nodiscard]] std::map<std::string, std::string> placeholders() const {
        // After a problem with `cuda`, its placeholders should not add more.
        const Version cuda = has_cuda_ && core_.cuda.empty() ? Version{{0, 0}} : core_.cuda;
        return {{"tag", core_.tag},
                {"cuda", cuda.first(2).text()},
                {"cuda_major", cuda.first(1).text()},
                {"python", core_.python},
                {"machine", core_.machine}};
    }

    void choose_kind() {
        is_command_ = key("command") != nullptr && (keys_.is_own("command") || !keys_.is_own("sources"));
        if (is_command_) {
            keys_.drop(keys_for(AppliesTo::compiled), "which has a `command`",
                       "a core has either `sources`, or `command` and `outputs`");
            if (!keys_.is_own("library") && keys_.is_default("sources")) keys_.drop({"library"}, "", "");
        } else {
            keys_.drop(keys_for(AppliesTo::command), "which has no `command`",
                       "a core has either `sources`, or `command` and `outputs`");
        }
    }

    void read_toolkit() {
        const YamlNode* node = key("cuda");
        has_cuda_ = node != nullptr && lower(node->text) != "none";
        if (!has_cuda_) {
            keys_.drop(key_names(&Key::needs_cuda), "which has no `cuda`", "set `cuda`, or remove the key");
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
            if (row.release.part(0) == version->part(0) || row.release.part(0) >= 12) {
                known.push_back(row.release.text());
            }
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
        if (key("image") != nullptr) {
            keys_.drop({"packages"}, "which has an `image`",
                       "packages go into the built-in builder; use `setup` in an image");
        }
        core_.docker_host = reader_.text(key("docker_host")).value_or("");
        core_.packages = read_packages(reader_, key("packages"));
        core_.pip = read_requirements(reader_, key("pip"));
        core_.torch =
            reader_
                .parsed(
                    key("torch"),
                    [](const std::string& text) {
                        if (const std::optional<Version> oldest = Version::parse(trim(text, ">= "))) {
                            return *oldest;
                        }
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
        core_.secrecy = read_secrecy(reader_, key("pass_env"));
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
            if (entries != nullptr && entries->kind != YamlNode::Kind::map) {
                reader_.complain(*entries, "`entries` must be a mapping");
            }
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
        if (!core_.sidecar.empty() && !core_.sidecar.ends_with(".json")) {
            reader_.complain(*name, "a sidecar's name must end in .json");
        }
    }

    void read_placement() {
        if (key("dest") == nullptr) {
            reader_.complain(written_.name, core_.tag + " has no `dest`",
                             "name its folder in the wheel, such as demo/lib/{tag}");
        }
        core_.dest = read_inner_path(reader_, key("dest"), "the wheel").value_or("");
        if (cut(core_.dest, "/").first.ends_with(".dist-info")) {
            reader_.complain(*key("dest"), "a core cannot go into the wheel's metadata folder");
        }
        core_.library = read_inner_path(reader_, key("library"), "the core's folder")
                            .value_or(is_command_ ? "" : "lib" + core_.tag + ".so");
        if (key("library") != nullptr && (core_.library.empty() || core_.library.ends_with(".json"))) {
            reader_.complain(*key("library"), "this cannot be a library's name",
                             "write something like libdemo_core.so");
        }
        core_.abi = reader_.integer(key("abi"));
        read_sidecar(key("sidecar"));
        core_.external = reader_.texts(key("external"));
        if (!core_.torch.empty()) {
            append(core_.external, Strings{"libtorch*.so", "libc10*.so", "libcudart.so.*"});
        }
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

    const Recipe& recipe_;
    const CoreRecipe& written_;
    const CoreVariant& variant_;
    Reader& reader_;
    CoreKeys keys_;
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
