#include <fmt/format.h>

#include "artifact/modules.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "packaging/pythons.hpp"
#include "platform/symbols.hpp"
#include "platform/tables.hpp"
#include "rules/checks.hpp"

namespace relctl {
namespace rule {

const Rule python_abi({
    .name = "python-abi",
    .topic = Topic::native_code,
    .finds = "A module whose name, content or init function keeps a Python of the wheel's tags from "
             "importing it, or that calls what such a Python lacks; tags that no Python can install. Under "
             "abi3, a symbol outside CPython's stable list, and a warning for one that the tag's Python has "
             "but listed only later.",
    .why = "pip installs the wheel, and the import fails.",
    .remedy = "Build for the Python that the tag names, or with `Py_LIMITED_API` for abi3.",
});

}  // namespace rule

namespace {

class PythonCheck {
public:
    PythonCheck(const CheckContext& context, const WheelName& name, Findings& findings)
        : context_(context), name_(name), findings_(findings) {}

    void run() {
        std::map<std::string, std::vector<const MemberFacts*>> by_import_name;
        for (const MemberFacts* binary : binaries_) {
            if (is_module(*binary)) {
                by_import_name[join_path(folder_of(binary->name),
                                         split_once(base_name(binary->name), ".").first)]
                    .push_back(binary);
            } else {
                check_init_function(*binary);
            }
            check_imports(*binary);
        }
        for (const auto& [path, files] : by_import_name) check_suffixes(files);
    }

private:
    [[nodiscard]] std::string tags() const { return join(name_.pythons, ".") + "-" + join(name_.abis, "."); }

    // The CPythons that an installer would give the wheel to.
    [[nodiscard]] Strings served_pythons() const {
        const std::optional<std::string> oldest = oldest_python_of(name_);
        if (oldest && !is_abi3_ && name_.pythons.size() == 1) return {*oldest};
        const std::optional<Headers> metadata = context_.artifact.metadata();
        const std::string range = metadata ? metadata->first("Requires-Python").value_or("") : "";
        Strings pythons = known_pythons();
        std::erase_if(pythons, [&](const std::string& python) {
            const bool is_named = std::ranges::contains(name_.pythons, "py3") ||
                                  std::ranges::contains(name_.pythons, python_tag(python));
            const bool fits =
                is_abi3_ && oldest ? python_release(*oldest) <= python_release(python) : is_named;
            return is_free_threaded(python) || !fits || !allows_python(range, python);
        });
        return pythons;
    }

    void check_suffixes(const std::vector<const MemberFacts*>& files) {
        const auto python_of = [](const MemberFacts* file) { return module_file(*file).value().python(); };
        Strings lacking = pythons_;
        for (const MemberFacts* file : files) {
            const std::optional<std::string> python = python_of(file);
            std::erase_if(lacking, [&](const std::string& each) { return !python || each == python; });
        }
        for (const MemberFacts* file : files) {
            const std::optional<std::string> python = python_of(file);
            const bool is_stray = python && !pythons_.empty() && !std::ranges::contains(pythons_, *python);
            if (!python || (!is_stray && (lacking.empty() || file != files.back()))) continue;
            // A wheel with a module for each of several Pythons means to serve just those.
            const bool is_certain = !lacking.empty() && (files.size() == 1 || lacking == pythons_) &&
                                    !context_.loading.opens_modules;
            findings_.add(
                error_if(is_certain), rule::python_abi, file->name,
                fmt::format("only Python {} imports it, but the wheel is tagged {}", *python, tags()),
                is_abi3_
                    ? "build it for the limited API, so that its name has no Python's version"
                    : "tag the wheel for that Python, or leave the file out if it is of an earlier build");
        }
    }

    void check_init_function(const MemberFacts& binary) {
        const std::optional<ModuleFile> file = module_file(binary);
        if (!file || (file->suffix.empty() && file->name.starts_with("lib")) || !is_word(file->name, "_"))
            return;
        const ElfFacts& elf = *binary.elf;
        const std::string* other =
            find_first(elf.c_exports, [](const std::string& name) { return name.starts_with("PyInit_"); });
        const bool makes_module = std::ranges::any_of(elf.imports, [](const std::string& name) {
            return name == "PyModule_Create2" || name == "PyModuleDef_Init";
        });
        if (other == nullptr && (!makes_module || file->suffix.empty())) return;
        // Code that opens it by its path does not need that function.
        findings_
            .add(error_if(!context_.loading.opens_modules && !context_.loading.opens_libraries),
                 rule::python_abi, binary.name,
                 fmt::format("`import` looks for PyInit_{} in it, and it exports {}", file->name,
                             other != nullptr ? *other : "no init function"),
                 other != nullptr ? "give the module and its file one name"
                                  : "declare the function with PyMODINIT_FUNC, and do not hide it")
            .cause = other != nullptr ? *other : "";
    }

    void check_imports(const MemberFacts& binary) {
        const std::optional<ModuleFile> file = module_file(binary);
        const std::optional<std::string> own = file ? file->python() : std::nullopt;
        Strings symbols;
        std::ranges::copy_if(binary.elf->unversioned_imports, std::back_inserter(symbols), is_python_symbol);
        if (symbols.empty() || binary.elf->kind != ElfFacts::Kind::library) return;
        if (!is_abi3_ && !own && pythons_.size() != 1 && !is_module(binary)) return;
        for (const std::string& python : own ? Strings{*own} : pythons_) {
            if (!std::ranges::contains(known_pythons(), python)) {
                findings_.unproven.push_back({"the symbols that it takes from Python " + python,
                                              "relctl has no list for that release"});
            } else if (report_lacking(binary, symbols, python)) {
                return;
            }
        }
        if (is_abi3_ && !own) report_unstable(binary, symbols);
    }

    [[nodiscard]] bool is_defined_inside(const std::string& symbol) const {
        return std::ranges::any_of(
            binaries_, [&](const MemberFacts* each) { return each->elf->defined.contains(symbol); });
    }

    bool report_lacking(const MemberFacts& binary, Strings symbols, const std::string& python) {
        std::erase_if(symbols, [&](const std::string& symbol) {
            if (python_has(python, symbol)) return true;
            const bool is_known = std::ranges::any_of(
                known_pythons(), [&](const std::string& each) { return python_has(each, symbol); });
            // A patch release may add a private one, and a dependency's library may have names of this form.
            return !is_known && (symbol.starts_with('_') || binary.elf->dll || needs_unseen_library(binary));
        });
        if (symbols.empty() ||
            std::ranges::all_of(symbols, [&](const std::string& each) { return is_defined_inside(each); }))
            return false;
        std::erase_if(symbols, [&](const std::string& each) { return is_defined_inside(each); });
        findings_.error(
            rule::python_abi, binary.name,
            fmt::format("it calls {}, which Python {} lacks, and the wheel is tagged {}", join_some(symbols),
                        python, tags()),
            is_abi3_
                ? "compile with Py_LIMITED_API set to the tag's version, or raise the tag"
                : "compile it with the headers of that Python, and heed warnings of undeclared functions");
        return true;
    }

    [[nodiscard]] bool needs_unseen_library(const MemberFacts& binary) const {
        return std::ranges::any_of(context_.dependencies_of(binary), [&](const Dependency& each) {
            return each.found == nullptr && each.unreached == nullptr && !context_.system_has(each.name);
        });
    }

    [[nodiscard]] bool is_of_dependency(const std::string& symbol) const {
        return std::ranges::any_of(context_.expected.supplies, [&](const Supply& supply) {
            return std::ranges::any_of(supply.libraries, [&](const auto& each) {
                return each.second.file.elf->defined.contains(symbol);
            });
        });
    }

    // As a library of bindings does, which fills in what the stable ABI lacks.
    [[nodiscard]] bool may_get_them_from_dependency(const MemberFacts& binary) const {
        return std::ranges::any_of(context_.dependencies_of(binary), [&](const Dependency& each) {
            return each.found == nullptr && each.unreached == nullptr && !context_.system_has(each.name) &&
                   supplier_of(each.name) == Supplier::unknown && !context_.is_supplied(each.name) &&
                   context_.likely_supplier(binary, each.name) != nullptr;
        });
    }

    // These load on every Python so far, but nothing promises that they will, or that they mean the same.
    void report_unstable(const MemberFacts& binary, const Strings& symbols) {
        const Version floor = python_release(oldest_python_of(name_).value_or("3.2"));
        Strings outside;
        Strings later;
        for (const std::string& symbol : symbols) {
            const std::optional<Version> added = stable_python_with(symbol);
            // All that python3.dll has is stable, and the list lacks what only Windows has.
            if (!added && !binary.elf->dll && !is_defined_inside(symbol) && !is_of_dependency(symbol))
                outside.push_back(symbol);
            if (added > floor) later.push_back(fmt::format("{} ({})", symbol, added.value().text()));
        }
        if (!outside.empty() && may_get_them_from_dependency(binary)) {
            findings_.unproven.push_back({fmt::format("that {} keeps to the stable ABI", binary.name),
                                          "a library of a dependency may define " + join_some(outside)});
        } else if (!outside.empty()) {
            findings_.error(rule::python_abi, binary.name,
                            "it is tagged abi3, but uses symbols that are not in Python's stable ABI: " +
                                join_some(outside),
                            "compile with Py_LIMITED_API, or build a wheel for each Python");
        } else if (!later.empty()) {
            findings_.warning(
                rule::python_abi, binary.name,
                fmt::format("it uses symbols that joined the stable ABI only after Python {}: {}",
                            floor.text(), join_some(later)),
                "compile with Py_LIMITED_API set to the tag's version, or raise the tag");
        }
    }

    const CheckContext& context_;
    const WheelName& name_;
    Findings& findings_;
    const std::vector<const MemberFacts*> binaries_ = context_.binaries();
    const bool is_abi3_ = std::ranges::contains(name_.abis, "abi3");
    const Strings pythons_ = served_pythons();
};

}  // namespace

void check_python_abi(const CheckContext& context, Findings& findings) {
    const std::optional<WheelName>& name = context.artifact.wheel_name;
    if (name && !context.binaries().empty()) PythonCheck(context, *name, findings).run();
}

}  // namespace relctl
