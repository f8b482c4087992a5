#include "rules/metadata.hpp"

#include <fmt/format.h>
#include <set>

#include "base/error.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/version.hpp"
#include "packaging/metadata.hpp"
#include "packaging/names.hpp"
#include "packaging/requirement.hpp"
#include "yaml/reader.hpp"

namespace relctl {
namespace rule {

const Rule metadata({
    .name = "metadata",
    .topic = Topic::archive,
    .finds = "Missing or invalid METADATA, WHEEL, PKG-INFO, entry points or licence files, and dependencies "
             "given as URLs. Warns of files of one version whose requirements differ.",
    .why = "PyPI refuses them.",
    .remedy = "Correct `pyproject.toml`.",
});

}  // namespace rule

namespace {

struct FieldRule {
    std::string_view name;
    std::string_view since;
    bool repeats = false;
};

// From the core metadata specification.
constexpr auto field_rules = std::to_array<FieldRule>({
    {"metadata-version", "1.0"},
    {"name", "1.0"},
    {"version", "1.0"},
    {"platform", "1.0", true},
    {"summary", "1.0"},
    {"description", "1.0"},
    {"keywords", "1.0"},
    {"home-page", "1.0"},
    {"author", "1.0"},
    {"author-email", "1.0"},
    {"license", "1.0"},
    {"supported-platform", "1.1", true},
    {"download-url", "1.1"},
    {"classifier", "1.1", true},
    {"requires", "1.1", true},
    {"provides", "1.1", true},
    {"obsoletes", "1.1", true},
    {"maintainer", "1.2"},
    {"maintainer-email", "1.2"},
    {"requires-dist", "1.2", true},
    {"provides-dist", "1.2", true},
    {"obsoletes-dist", "1.2", true},
    {"requires-python", "1.2"},
    {"requires-external", "1.2", true},
    {"project-url", "1.2", true},
    {"description-content-type", "2.1"},
    {"provides-extra", "2.1", true},
    {"dynamic", "2.2", true},
    {"license-expression", "2.4"},
    {"license-file", "2.4", true},
    {"import-name", "2.5", true},
    {"import-namespace", "2.5", true},
});

const FieldRule* rule_for(const std::string& name) {
    return find_first(field_rules, [&](const FieldRule& rule) { return rule.name == name; });
}

bool is_web_address(const std::string& text) {
    return lower(text).starts_with("http://") || lower(text).starts_with("https://");
}

// PyPI looks at the first address of a list.
bool is_email_address(const std::string& text) {
    const std::string address = text.find('<') < text.find('@')
                                    ? split_once(split_once(text, "<").second, ">").first
                                    : split_once(text, ",").first;
    const auto [user, host] = split_once(trim(split_once(address, " (").first), "@");
    return !user.empty() && !user.contains(' ') && host.contains('.') &&
           host.find_first_of(" @") == std::string::npos;
}

struct PypiTables {
    Strings classifiers;
    Strings licences;
    Strings exceptions;
    std::string date;
};

const PypiTables& pypi_tables() {
    static const PypiTables tables = [] {
        Reader reader;
        const YamlNode policy = embedded_yaml("policies/pypi.yaml");
        return PypiTables{.classifiers = reader.texts(policy.find("classifiers")),
                          .licences = reader.words(policy.find("licences")),
                          .exceptions = reader.words(policy.find("exceptions")),
                          .date = policy.find("date")->text};
    }();
    return tables;
}

// With a mark for each licence, and its exception if it has one.
std::string licence_outline(const std::string& expression) {
    const Strings words = split(replace_all(replace_all(lower(expression), "(", " ( "), ")", " ) "));
    Strings outline;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const bool is_licence =
            words[i].starts_with("licenseref-")
                ? is_word(words[i], ".-")
                : std::ranges::binary_search(
                      pypi_tables().licences,
                      words[i].ends_with('+') ? words[i].substr(0, words[i].size() - 1) : words[i]);
        outline.push_back(is_licence ? operand_mark : words[i]);
        if (is_licence && i + 2 < words.size() && words[i + 1] == "with" &&
            std::ranges::binary_search(pypi_tables().exceptions, words[i + 2]))
            i += 2;
    }
    return join(outline, " ");
}

// As in "text/markdown; charset=UTF-8; variant=GFM".
bool is_description_type(const std::string& text) {
    Strings parts = split(text, ";");
    const std::string type = parts.empty() ? "" : lower(trim(parts[0]));
    return std::ranges::contains(Strings{"", "text/plain", "text/x-rst", "text/markdown"}, type) &&
           std::ranges::all_of(parts, [&](const std::string& part) {
               const auto [name, quoted] = split_once(trim(part), "=");
               const std::string value(trim(quoted, "\" "));
               if (lower(name) == "charset") return lower(value) == "utf-8";
               return lower(name) != "variant" || type != "text/markdown" || value == "GFM" ||
                      value == "CommonMark";
           });
}

class MetadataCheck {
public:
    MetadataCheck(const Headers& metadata, const std::string& path, bool for_pypi, Findings& findings)
        : metadata_(metadata), path_(path), for_pypi_(for_pypi), findings_(findings) {}

    void run() {
        check_identity();
        check_field_names();
        check_requirements();
        check_values();
        if (for_pypi_) check_for_pypi();
    }

private:
    void require(bool holds, const std::string& message, Severity severity = Severity::error) {
        if (!holds) {
            findings_.add(severity, rule::metadata, path_, message,
                          "correct it in pyproject.toml, or update the build backend");
        }
    }

    [[nodiscard]] std::string value(std::string_view name) const {
        return metadata_.first(name).value_or("");
    }

    void check_identity() {
        const std::string format = value("Metadata-Version");
        require(
            std::ranges::contains(Strings{"1.0", "1.1", "1.2", "2.1", "2.2", "2.3", "2.4", "2.5"}, format),
            fmt::format("Metadata-Version `{}` is not one that PyPI accepts", format),
            error_if(for_pypi_ || !Version::parse(format)));
        require(is_project_name(value("Name")),
                fmt::format("Name `{}` is not a project name", value("Name")));
        require(normal_version(value("Version")).has_value(),
                fmt::format("Version `{}` is not a version", value("Version")));
    }

    // Installers tolerate a field that is unknown or too new. twine drops an early License-File.
    void check_field_names() {
        std::map<std::string, int> counts;
        for (const std::string& name : metadata_.names()) ++counts[name];
        const std::string format = value("Metadata-Version");
        for (const auto& [name, count] : counts) {
            const FieldRule* rule = rule_for(name);
            require(rule != nullptr, fmt::format("`{}` is not a metadata field", name), error_if(for_pypi_));
            if (rule == nullptr) continue;
            require(rule->repeats || count == 1, fmt::format("`{}` is given {} times", name, count));
            require(format.empty() || rule->since <= format || name == "license-file",
                    fmt::format("`{}` needs Metadata-Version {}, not {}", name, rule->since, format),
                    error_if(for_pypi_));
        }
    }

    void check_requirements() {
        for (const char* field : {"Requires-Dist", "Provides-Dist", "Obsoletes-Dist"}) {
            for (const std::string& text : metadata_.all(field)) {
                try {
                    const bool has_url = !Requirement::parse(text).url.empty();
                    require(!has_url || !for_pypi_,
                            fmt::format("`{}` is a dependency given as a URL, which PyPI refuses", text));
                } catch (const Malformed& error) {
                    require(false, error.what());
                }
            }
        }
        require(is_specifier_set(value("Requires-Python")),
                fmt::format("Requires-Python `{}` is not valid", value("Requires-Python")));
    }

    void check_values() {
        require(metadata_.ends_cleanly(),
                "a line among the fields is not `Name: value`, so the fields after it are ignored");
        const bool has_licence_paths = value("Metadata-Version") >= "2.4";
        const std::string licence = value("License-Expression");
        require(licence.empty() || is_boolean_expression(licence_outline(licence)),
                fmt::format("License-Expression `{}` is not an SPDX expression", licence));
        require(!value("Summary").contains("\n"), "Summary has more than one line");
        require(is_description_type(value("Description-Content-Type")),
                fmt::format("Description-Content-Type `{}` is not valid", value("Description-Content-Type")),
                error_if(for_pypi_));
        for (const std::string& extra : metadata_.all("Provides-Extra")) {
            require(is_project_name(extra), fmt::format("Provides-Extra `{}` is not a valid name", extra));
        }
        for (const std::string& field : metadata_.all("Dynamic")) {
            const bool is_fixed =
                std::ranges::contains(Strings{"name", "version", "metadata-version"}, lower(field));
            require(!is_fixed && rule_for(lower(field)) != nullptr,
                    fmt::format("`{}` cannot be Dynamic", field));
        }
        for (const std::string& file : metadata_.all("License-File")) {
            const bool is_plain = stays_inside(file) && normal_path(file) == file &&
                                  file.find_first_of("*\\") == std::string::npos;
            require(is_plain || !has_licence_paths,
                    fmt::format("License-File `{}` is not a path inside the project", file));
        }
    }

    void check_for_pypi() {
        require(count_characters(value("Summary")) <= 512,
                "Summary is longer than the 512 characters that PyPI allows");
        require(value("License").empty() || value("License-Expression").empty(),
                "PyPI refuses License together with License-Expression");
        for (const std::string& classifier : metadata_.all("Classifier")) {
            const PypiTables& tables = pypi_tables();
            if (std::ranges::binary_search(tables.classifiers, classifier)) continue;
            // Each new Python gets its own, long before it is released.
            require(
                false,
                fmt::format("PyPI refuses the classifier `{}`, by its list of {}", classifier, tables.date),
                error_if(!matches_glob("Programming Language :: Python :: 3.[12][0-9]", classifier)));
        }
        std::set<std::string> labels;
        for (const std::string& entry : metadata_.all("Project-URL")) {
            const auto [label, address] = split_once(entry, ",");
            require(labels.emplace(trim(label)).second,
                    fmt::format("two of Project-URL have the label `{}`", label));
            require(
                !label.empty() && count_characters(label) <= 32 && is_web_address(std::string(trim(address))),
                fmt::format("Project-URL `{}` is not a label of up to 32 characters and a web address",
                            entry));
        }
        for (const char* field : {"Home-page", "Download-URL"}) {
            require(
                std::ranges::contains(Strings{"", "UNKNOWN"}, value(field)) || is_web_address(value(field)),
                fmt::format("{} `{}` is not a web address", field, value(field)));
        }
        for (const char* field : {"Author-email", "Maintainer-email"}) {
            require(
                std::ranges::contains(Strings{"", "UNKNOWN"}, value(field)) || is_email_address(value(field)),
                fmt::format("{} `{}` is not an e-mail address", field, value(field)));
        }
    }

    const Headers& metadata_;
    const std::string& path_;
    bool for_pypi_;
    Findings& findings_;
};

}  // namespace

void load_pypi_tables() { pypi_tables(); }

void check_core_metadata(const Headers& metadata, const std::string& path, bool for_pypi,
                         Findings& findings) {
    MetadataCheck(metadata, path, for_pypi, findings).run();
}

}  // namespace relctl
