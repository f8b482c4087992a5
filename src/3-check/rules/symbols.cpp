// Python loads a library with every symbol bound at once, so one that is missing ends the import.
//
// A symbol that has a version was found when the binary was linked, and `symbol-version` judges those of the
// system. What is left has no version. It may come from the wheel, from the files of a dependency, from
// Python or glibc, or from a library whose file is not at hand. Of those last, relctl knows only what their
// symbols look like, and a symbol is an error only if none of them could have it.

#include "platform/symbols.hpp"

#include <fmt/format.h>
#include <set>

#include "artifact/modules.hpp"
#include "base/demangle.hpp"
#include "base/lists.hpp"
#include "dependencies/nvidia_wheels.hpp"
#include "gpu/catalog.hpp"
#include "platform/tables.hpp"
#include "rules/checks.hpp"

namespace relctl {
namespace rule {

const Rule undefined_symbol({
    .name = "undefined-symbol",
    .topic = Topic::native_code,
    .finds = "A symbol, or a version of one, that nothing can supply: not the wheel, the level's libraries, "
             "Python, the driver or a dependency. A driver function that is newer than the promised driver.",
    .why = "The import fails with `undefined symbol`.",
    .remedy = "The finding's hint has the likely cause. Linking with `-z defs` finds most at build time.",
});

}  // namespace rule

namespace {

// Past this many libraries, a binary's scope is taken to be the whole wheel.
constexpr std::size_t largest_scope = 256;

// What is loaded together with a binary.
struct Scope {
    std::vector<const ElfFacts*> libraries;
    std::set<std::string> outside;  // Those whose files are not at hand.
    bool is_whole_wheel = false;
};

// The table has NVIDIA's plain C libraries. Others, such as TensorRT's, may define anything.
bool is_plain_nvidia_library(const std::string& library) {
    return supplier_of(library) == Supplier::driver ||
           (supplier_of(library) == Supplier::toolkit && !nvidia_folders(library).empty());
}

bool is_nvidia_symbol(const std::string& symbol) {
    return matches_any({"cu*", "__cu*", "nv*", "__nv*", "Nv*", "NVP*", "nccl*", "pnccl*", "npp*", "fftw*"},
                       symbol) &&
           !symbol.starts_with("__cudaRegisterLinkedBinary");
}

bool is_std_symbol(const std::string& symbol) {
    return symbol.starts_with("_Z") &&
           std::ranges::contains(Strings{"std", "__gnu_cxx", "__cxxabiv1", "__gnu_debug"},
                                 outermost_name(symbol));
}

// What the binaries define that are loaded together with others: all but libraries that stand alone.
SymbolSet symbols_of_linked(const CheckContext& context) {
    std::set<const MemberFacts*> linked;
    for (const MemberFacts* binary : context.binaries()) {
        if (is_module(*binary) || binary->elf->kind == ElfFacts::Kind::program) linked.insert(binary);
        for (const Dependency& each : context.dependencies_of(*binary)) {
            if (each.found != nullptr || each.unreached != nullptr)
                linked.insert({binary, each.found != nullptr ? each.found : each.unreached});
        }
    }
    std::vector<std::size_t> hashes;
    for (const MemberFacts* binary : linked) append(hashes, binary->elf->defined.hashes());
    return SymbolSet(std::move(hashes));
}

class Binder {
public:
    Binder(const CheckContext& context, const Supply* supply, Findings& findings)
        : context_(context), supply_(supply), findings_(findings) {
        std::vector<std::size_t> hashes;
        for (const MemberFacts* binary : context.binaries()) {
            append(hashes, binary->elf->defined.hashes());
            for (const Dependency& dependency : context.dependencies_of(*binary)) {
                if (dependency.found == nullptr && dependency.unreached == nullptr)
                    add_outside(dependency.name, wheel_);
            }
        }
        defined_inside_ = SymbolSet(std::move(hashes));
        defined_by_linked_ = symbols_of_linked(context);
    }

    // Returns whether all was well.
    bool bind(const MemberFacts& binary) {
        const Scope scope = is_module(binary) ? scope_of(binary) : scope_of_library(binary);
        Strings unbound;
        for (const std::string& symbol : binary.elf->unversioned_imports) {
            if (!is_defined(symbol, scope) && !may_be_outside(symbol, binary, scope))
                unbound.push_back(symbol);
        }
        for (const VersionNeed& need : binary.elf->version_needs) {
            const ElfFacts* library = library_named(need.library, binary);
            if (library == nullptr) continue;
            if (!library->defined_versions.empty() &&
                !std::ranges::binary_search(library->defined_versions, need.version)) {
                report(binary,
                       fmt::format("it needs version {} of {}, which {} lacks", need.version, need.library,
                                   place_of(need.library)),
                       "build against the same release of that library that is shipped or required");
                return false;
            }
            std::ranges::copy_if(need.symbols, std::back_inserter(unbound), [&](const std::string& symbol) {
                return is_import(binary, symbol) && !library->defined.contains(symbol) &&
                       !is_defined(symbol, scope) && !glibc_release_with(symbol);
            });
        }
        if (!unbound.empty()) report_unbound(binary, unbound, scope);
        if (unbound.empty() && scope.is_whole_wheel) note_preloads(binary, scope);
        return unbound.empty();
    }

private:
    // Symbols that are there only if the package's code does its part.
    void note_preloads(const MemberFacts& binary, const Scope& scope) {
        const Scope own = linked_scope(binary);
        Strings symbols;
        std::ranges::copy_if(binary.elf->unversioned_imports, std::back_inserter(symbols),
                             [&](const std::string& symbol) {
                                 return defined_inside_.contains(symbol) &&
                                        (is_module(binary) || !defined_by_linked_.contains(symbol)) &&
                                        !is_defined(symbol, own) && !may_be_outside(symbol, binary, scope);
                             });
        if (symbols.empty()) return;
        findings_.unproven.push_back(
            {fmt::format("that {} finds {}", binary.name, join_some(map_each(symbols, demangle))),
             "it does not link the binary that has them, so the package must load that first, with "
             "RTLD_GLOBAL",
             true});
    }

    static bool is_import(const MemberFacts& binary, const std::string& symbol) {
        return std::ranges::binary_search(
            symbol.starts_with("_Z") ? binary.elf->cxx_imports : binary.elf->imports, symbol);
    }

    [[nodiscard]] const Supply::Library* supplied(const std::string& name) const {
        return supply_ != nullptr && supply_->libraries.contains(name) ? &supply_->libraries.at(name)
                                                                       : nullptr;
    }

    [[nodiscard]] std::string place_of(const std::string& library) const {
        return supplied(library) != nullptr ? supplied(library)->distribution : "the wheel's copy";
    }

    [[nodiscard]] const ElfFacts* library_named(const std::string& name, const MemberFacts& user) const {
        const auto dependencies = context_.dependencies_of(user);
        const Dependency* dependency =
            find_first(dependencies, [&](const Dependency& each) { return each.name == name; });
        if (dependency != nullptr && dependency->found != nullptr)
            return dependency->found->elf->is_sound() ? dependency->found->elf.get() : nullptr;
        return supplied(name) != nullptr ? supplied(name)->file.elf.get() : nullptr;
    }

    void add_outside(const std::string& name, Scope& scope) const {
        const Supply::Library* library = supplied(name);
        if (library == nullptr) {
            scope.outside.insert(name);
        } else if (!std::ranges::contains(scope.libraries, library->file.elf.get())) {
            scope.libraries.push_back(library->file.elf.get());
            for (const std::string& needed : library->file.elf->needed) add_outside(needed, scope);
        }
    }

    // Python loads a module on its own.
    [[nodiscard]] Scope scope_of(const MemberFacts& module) const {
        const Scope own = linked_scope(module);
        return own.is_whole_wheel || context_.loading.shares_symbols ? wheel_ : own;
    }

    // Any other library also sees what its loaders have. It is not taken to count on a stranger's library
    // that only they link.
    [[nodiscard]] Scope scope_of_library(const MemberFacts& library) const {
        const Scope own = linked_scope(library);
        Scope scope = wheel_;
        std::erase_if(scope.outside, [&](const std::string& name) {
            return !own.is_whole_wheel && !context_.system_has(name) &&
                   supplier_of(name) == Supplier::unknown;
        });
        scope.outside.insert(own.outside.begin(), own.outside.end());
        return scope;
    }

    [[nodiscard]] Scope linked_scope(const MemberFacts& binary) const {
        Scope scope;
        std::vector<const MemberFacts*> members{&binary};
        for (std::size_t next = 0; next < members.size() && !scope.is_whole_wheel; ++next) {
            scope.libraries.push_back(members[next]->elf.get());
            for (const Dependency& dependency : context_.dependencies_of(*members[next])) {
                const MemberFacts* inside =
                    dependency.found != nullptr ? dependency.found : dependency.unreached;
                if (inside == nullptr) add_outside(dependency.name, scope);
                // Its damage is reported already, and it may have been meant to define anything.
                if (inside != nullptr && !inside->elf->is_sound()) scope.outside.insert(inside->name);
                if (inside != nullptr && !std::ranges::contains(members, inside)) members.push_back(inside);
            }
            scope.is_whole_wheel = members.size() > largest_scope;
        }
        return scope;
    }

    [[nodiscard]] bool is_defined(const std::string& symbol, const Scope& scope) const {
        return (scope.is_whole_wheel && defined_inside_.contains(symbol)) ||
               std::ranges::any_of(scope.libraries,
                                   [&](const ElfFacts* each) { return each->defined.contains(symbol); });
    }

    [[nodiscard]] bool is_in_every_process(const std::string& symbol) const {
        if (is_python_symbol(symbol)) return true;  // `python-abi` judges those.
        if (symbol.starts_with("_Z")) return false;
        // Nothing that musl defines has a version, and relctl has no list of it.
        if (context_.policy && context_.policy->platform.libc == Libc::musl) return true;
        const std::optional<Version> release = glibc_release_with(symbol);
        return release && (!context_.policy || *release <= context_.policy->platform.level);
    }

    [[nodiscard]] bool library_may_have(const std::string& library, const std::string& symbol,
                                        const MemberFacts& user) const {
        if (library == "libstdc++.so.6" && is_std_symbol(symbol)) {
            // What its own link did not find there is not in the level's libstdc++.
            return !std::ranges::contains(user.elf->version_needs, library, &VersionNeed::library);
        }
        if (library.starts_with("libamdhip64."))
            return matches_any({"*hip*", "*amd*", "*roc*"}, lower(symbol));
        if (is_plain_nvidia_library(library)) return is_nvidia_symbol(symbol);
        if (supplier_of(library) == Supplier::torch) {
            return !symbol.starts_with("_Z") || is_std_symbol(symbol) ||
                   matches_any(platform_tables().torch_namespaces, std::string(outermost_name(symbol)));
        }
        const auto patterns = platform_tables().symbols.find(library);
        if (patterns != platform_tables().symbols.end()) return matches_any(patterns->second, symbol);
        return !context_.system_has(library) && !library.starts_with("libpython");
    }

    [[nodiscard]] bool may_be_outside(const std::string& symbol, const MemberFacts& user,
                                      const Scope& scope) const {
        return is_in_every_process(symbol) ||
               std::ranges::any_of(scope.outside, [&](const std::string& library) {
                   return library_may_have(library, symbol, user);
               });
    }

    [[nodiscard]] std::string likely_cause(const std::string& symbol, const Scope& scope) const {
        const std::string name(outermost_name(symbol));
        if (symbol.starts_with("__cudaRegisterLinkedBinary") || symbol.starts_with("__fatbinwrap"))
            return "it was compiled with -rdc, and had no device link: add `nvcc -dlink`";
        if (defined_inside_.contains(symbol))
            return "another binary of the wheel defines it: link that library, or load it first with "
                   "RTLD_GLOBAL";
        if (const std::optional<Version> release = glibc_release_with(symbol))
            return fmt::format("glibc has it from {} on: build in an image of the level that the tag claims",
                               release->text());
        if (is_std_symbol(symbol) || matches_any({"__gxx_*", "__cxa_*"}, symbol)) {
            return scope.outside.contains("libstdc++.so.6")
                       ? "the libstdc++ that it was linked with lacks it: compile and link with one toolchain"
                       : "it was linked without the C++ library: link with g++, and not with gcc";
        }
        if (matches_any({"GOMP_*", "omp_*", "__kmpc_*"}, symbol)) return "link with -fopenmp too";
        if (is_nvidia_symbol(symbol) && supply_ == nullptr)
            return "link the library of NVIDIA's that has it, such as with -lcudart or -lcuda";
        const bool is_theirs =
            is_nvidia_symbol(symbol) || symbol.starts_with("aoti_") ||
            (symbol.starts_with("_Z") && matches_any(platform_tables().torch_namespaces, name));
        if (is_theirs && supply_ != nullptr)
            return "it was built against another release of that dependency, or its other C++ ABI: narrow "
                   "the requirement";
        if (is_theirs) return "link the library of torch's that has it";
        if (symbol.starts_with("_Z") && defined_inside_.contains(name))
            return "it is defined as a C function: declare it extern \"C\" here too";
        return demangle(symbol).contains('<')
                   ? "a template is declared, but never instantiated for these arguments"
                   : "a source file or a library was left out of the link";
    }

    void report_unbound(const MemberFacts& binary, const Strings& unbound, const Scope& scope) {
        const Strings first(unbound.begin(),
                            unbound.begin() + std::min<std::ptrdiff_t>(std::ssize(unbound), 3));
        const std::string names =
            join(map_each(first, demangle), "; ") +
            (unbound.size() > 3 ? fmt::format("; and {} more", unbound.size() - 3) : "");
        if (context_.loading.shares_symbols && context_.unseen_requirement({"*"}) != nullptr &&
            is_module(binary)) {
            findings_.unproven.push_back({fmt::format("that {} finds {}", binary.name, names),
                                          "the package may load them from a dependency, with RTLD_GLOBAL",
                                          true});
            return;
        }
        // A bridge to torch, for users who have one, links none of its libraries on purpose.
        if (!requirement_for(context_.requirements, "torch") &&
            std::ranges::all_of(unbound,
                                [](const std::string& each) { return each.starts_with("aoti_torch_"); })) {
            findings_.unproven.push_back({fmt::format("that {} finds {}", binary.name, names),
                                          "torch must be loaded first, with RTLD_GLOBAL"});
            return;
        }
        report(binary,
               fmt::format("nothing defines {}{}", names, supply_ != nullptr ? ", with " + versions() : ""),
               likely_cause(unbound[0], scope));
    }

    [[nodiscard]] std::string versions() const {
        Strings used =
            map_each(supply_->libraries, [](const auto& each) { return each.second.distribution; });
        sort_unique(used);
        return supply_->title + (used.empty() ? "" : " (" + join_some(used) + ")");
    }

    void report(const MemberFacts& binary, std::string message, std::string hint) {
        // A bare library may be a plug-in, whose host is not here.
        findings_.add(error_if(context_.is_wheel() || context_.expected.policy), rule::undefined_symbol,
                      binary.name, std::move(message), std::move(hint));
    }

    const CheckContext& context_;
    const Supply* supply_;
    Findings& findings_;
    SymbolSet defined_inside_;
    SymbolSet defined_by_linked_;
    Scope wheel_{.is_whole_wheel = true};
};

void check_driver_functions(const CheckContext& context, const MemberFacts& binary, Findings& findings) {
    const CoreExpectation* core = context.expected.core_of(binary.name);
    const int promised = (core != nullptr ? core->promise : context.expected.promise).driver;
    if (promised == 0 || !std::ranges::contains(binary.elf->needed, Supplier::driver, supplier_of)) return;
    std::map<int, Strings> by_driver;
    for (const std::string& symbol : binary.elf->imports) {
        const std::optional<Version> release =
            symbol.starts_with("cu") ? cuda_release_with(symbol) : std::nullopt;
        const Toolkit* toolkit = release ? find_toolkit(context.expected.tables, *release) : nullptr;
        if (toolkit != nullptr && toolkit->ptx_driver > promised)
            by_driver[toolkit->ptx_driver].push_back(symbol);
    }
    if (by_driver.empty()) return;
    const auto& [driver, symbols] = *by_driver.rbegin();
    findings.error(rule::undefined_symbol, binary.name,
                   fmt::format("it calls {}, which came with driver {}, and driver {} is promised",
                               join_some(symbols), driver, promised),
                   "look it up with cuGetProcAddress, or promise a newer driver");
}

}  // namespace

void check_symbols(const CheckContext& context, Findings& findings) {
    std::vector<Binder> binders;
    binders.reserve(context.expected.supplies.size() + 1);
    for (const Supply& supply : context.expected.supplies) binders.emplace_back(context, &supply, findings);
    if (binders.empty()) binders.emplace_back(context, nullptr, findings);
    Strings unseen;
    for (const MemberFacts* binary : context.binaries()) {
        // A program binds each function only when it calls it.
        if (binary->elf->kind != ElfFacts::Kind::library) continue;
        std::ignore = std::ranges::all_of(binders, [&](Binder& binder) { return binder.bind(*binary); });
        check_driver_functions(context, *binary, findings);
        for (const Dependency& each : context.dependencies_of(*binary)) {
            if (each.found == nullptr && each.unreached == nullptr && !context.system_has(each.name) &&
                !context.is_supplied(each.name))
                unseen.push_back(each.name);
        }
    }
    sort_unique(unseen);
    if (unseen.empty()) return;
    findings.unproven.push_back(
        {"the symbols that it takes from " + join_some(unseen),
         "those libraries were not read; `relctl check` reads them with --resolve or --find-links", true});
}

}  // namespace relctl
