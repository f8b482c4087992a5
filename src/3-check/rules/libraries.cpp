#include <algorithm>
#include <fmt/format.h>
#include <set>

#include "artifact/modules.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "dependencies/derive.hpp"
#include "rules/checks.hpp"

namespace relctl {
namespace rule {

const Rule external_library({
    .name = "external-library",
    .topic = Topic::native_code,
    .finds =
        "A needed library that is neither inside, allowed, nor in a dependency. Warns, once, of a "
        "toolkit that is left to the user's system; of a library that a dependency which was not fetched may "
        "have; and of any for a bare library with no `--policy`. The driver is always allowed.",
    .why = "The user's system may not have it.",
    .remedy = "Vendor it, or declare it with `external` or `--exclude`.",
});

const Rule rpath({
    .name = "rpath",
    .topic = Topic::native_code,
    .finds = "A search path that does not start at `$ORIGIN`: an error if only it could lead to a needed "
             "library. A library inside that no path leads to: an error if it is a vendored copy, or if "
             "nothing could load it first.",
    .why = "The binary loads only where it was built.",
    .remedy = "Start search paths at `$ORIGIN`, or run `relctl repair`.",
});

}  // namespace rule

namespace {

class LibraryCheck {
public:
    LibraryCheck(const CheckContext& context, Findings& findings) : context_(context), findings_(findings) {}

    void run() {
        for (const MemberFacts* binary : context_.binaries()) {
            for (const Dependency& dependency : context_.dependencies_of(*binary))
                reached_.insert(dependency.found);
            opens_libraries_ =
                opens_libraries_ || (!context_.is_vendored(binary->name) &&
                                     std::ranges::binary_search(binary->elf->imports, "dlopen"));
        }
        for (const MemberFacts* binary : context_.binaries()) check_binary(*binary);
        if (of_dependencies_.empty()) return;
        findings_.warning(
            rule::external_library, of_dependencies_[0].first,
            "a dependency or the system must have " +
                join_some(map_each(of_dependencies_, [](const auto& each) { return each.second; }), 12) +
                ", as the wheel does not",
            "to prove that, pass --resolve, or --find-links with its wheel");
    }

private:
    [[nodiscard]] bool is_declared(const MemberFacts& binary, const std::string& library) const {
        // torch brings its own, and a second OpenMP runtime in one process would fight it.
        const bool has_torch =
            uses_torch(*binary.elf) || std::ranges::any_of(context_.requirements, [](const auto& each) {
                return each.key == "torch" && !each.is_optional;
            });
        return (library == "libgomp.so.1" && has_torch) || context_.is_left_outside(binary, library) ||
               context_.is_supplied(library);
    }

    [[nodiscard]] bool is_unused_runtime(const MemberFacts& binary) const {
        const std::string name = base_name(binary.name);
        return matches_any(platform_tables().runtime_libraries, name) &&
               context_.artifact.kind == ArtifactKind::wheel &&
               std::ranges::none_of(context_.dependencies, [&](const auto& user) {
                   return std::ranges::contains(user.first->elf->needed, name);
               });
    }

    void check_binary(const MemberFacts& binary) {
        Strings stray;
        std::ranges::copy_if(binary.elf->search_path, std::back_inserter(stray),
                             [](const std::string& entry) { return !after_origin(entry); });
        const bool has_absolute =
            std::ranges::any_of(stray, [](const std::string& entry) { return entry.starts_with('/'); });
        const bool lost_origin =
            stray.size() == binary.elf->search_path.size() &&
            std::ranges::any_of(stray, [](const std::string& entry) { return entry.starts_with("/../"); });
        Strings stranded;
        for (const Dependency& dependency : context_.dependencies_of(binary)) {
            if (dependency.found != nullptr || context_.system_has(dependency.name)) continue;
            // A plug-in finds what the modules have loaded.
            if (imported_.contains(dependency.unreached) && !imported_.contains(&binary)) continue;
            if (report_text_in_its_place(binary, dependency.name)) continue;
            const Supplier supplier = supplier_of(dependency.name);
            const bool declared = is_declared(binary, dependency.name);
            // The system or a preload supplies a known library, unless a lost $ORIGIN shows that it was to be
            // searched for.
            const bool is_provided = declared || supplier != Supplier::unknown ||
                                     context_.likely_supplier(binary, dependency.name) != nullptr;
            const bool is_stranded =
                dependency.unreached != nullptr
                    ? has_absolute && !is_module(*dependency.unreached) &&
                          !may_be_opened(*dependency.unreached)
                    : (is_provided ? lost_origin && supplier != Supplier::torch : has_absolute);
            if (is_stranded) stranded.push_back(dependency.name);
            if (dependency.unreached != nullptr) {
                report_unreached(binary, dependency.name, *dependency.unreached);
            } else if (!declared) {
                report_outsider(binary, dependency.name, supplier);
            }
        }
        // That is where ROCm is installed.
        std::erase_if(stray, [](const std::string& entry) { return matches_glob("/opt/rocm/lib*", entry); });
        if (stray.empty()) return;
        findings_
            .add(error_if(!stranded.empty()), rule::rpath, binary.name,
                 fmt::format("its search path holds {}, which means nothing on a user's machine{}",
                             join_some(stray),
                             stranded.empty() ? "" : ", and only that could lead to " + join_some(stranded)),
                 "use paths that start with $ORIGIN, quoted so that make and the shell leave it alone")
            .cause = "stray " + join(stranded);
    }

    // As when a symbolic link has become a text file. The loader stops at it, unless the real one is loaded.
    bool report_text_in_its_place(const MemberFacts& binary, const std::string& needed) {
        return std::ranges::any_of(folders_searched(binary), [&](const std::string& folder) {
            const MemberFacts* file = context_.artifact.member(join_path(folder, needed));
            if (file == nullptr || file->elf || file->symlink) return false;
            findings_.add(error_if(!context_.loading.opens_libraries), rule::rpath, binary.name,
                          fmt::format("its search path leads to {}, which is no library", file->name),
                          "ship the real file under that name");
            return true;
        });
    }

    [[nodiscard]] bool may_be_opened(const MemberFacts& library) const {
        return opens_libraries_ || reached_.contains(&library);
    }

    // Repair tools leave a second copy of a plug-in, which nothing loads.
    [[nodiscard]] bool has_working_twin(const MemberFacts& binary, const MemberFacts& library) const {
        return !imported_.contains(&binary) &&
               std::ranges::any_of(context_.dependencies, [&](const auto& user) {
                   return base_name(user.first->name) == base_name(binary.name) &&
                          std::ranges::contains(user.second, &library, &Dependency::found);
               });
    }

    // Under another name than its file has, the copy serves only once something else has loaded it.
    void report_unreached(const MemberFacts& binary, const std::string& needed, const MemberFacts& library) {
        const std::string from = installed_path(binary.name);
        const std::string to = installed_path(library.name);
        const bool is_never_loaded = context_.is_wheel() && is_module(binary) && !may_be_opened(library);
        findings_
            .add(error_if(is_never_loaded ||
                          (context_.is_vendored(library.name) && base_name(library.name) == needed &&
                           !has_working_twin(binary, library))),
                 rule::rpath, binary.name,
                 fmt::format("needs {}, which is inside, but no search path leads to it", library.name),
                 from.starts_with('/') != to.starts_with('/')
                     ? "only one of the two is installed in site-packages: move both into the package"
                     : fmt::format("add {} to its search path, unless the package loads that library first",
                                   origin_entry(from, folder_of(to))))
            .cause = folder_of(library.name);
    }

    void report_outsider(const MemberFacts& binary, const std::string& library, Supplier supplier) {
        if (supplier == Supplier::rocm && context_.expected.has_recipe) return;
        if (supplier != Supplier::unknown && !context_.expected.has_recipe) {
            // For a wheel, `dependency` holds these against its requirements.
            if (context_.is_wheel() || !told_.insert(library).second) return;
            findings_.warning(
                rule::external_library, binary.name,
                fmt::format("needs {}, which {} must supply", library,
                            supplier == Supplier::torch  ? "torch"
                            : supplier == Supplier::rocm ? "ROCm"
                                                         : "an nvidia-* wheel or the system"),
                "depend on the package that has it; to accept it, pass --exclude " + shell_quote(library));
            return;
        }
        if (!context_.expected.has_recipe && context_.likely_supplier(binary, library) != nullptr) {
            if (told_.insert(library).second) of_dependencies_.emplace_back(binary.name, library);
            return;
        }
        const bool claims_nothing = !context_.policy && context_.artifact.kind == ArtifactKind::library;
        findings_.add(error_if(!claims_nothing && !is_unused_runtime(binary)), rule::external_library,
                      binary.name,
                      fmt::format("needs {}, which is neither inside nor allowed by {}", library,
                                  context_.policy ? policy_.platform.policy() : "manylinux"),
                      outsider_hint(binary, library));
    }

    [[nodiscard]] std::string outsider_hint(const MemberFacts& binary, const std::string& library) const {
        if (library.starts_with("libpython"))
            return binary.elf->kind == ElfFacts::Kind::program
                       ? "many Pythons have no such library: link Python into the program"
                       : "do not link an extension against libpython";
        if (policy_.platform.libc == Libc::musl && std::ranges::contains(binary.elf->needed, "libc.so.6")) {
            return "it was built against glibc: build it in a musllinux image, or claim a manylinux level";
        }
        if (!context_.expected.has_recipe) {
            return "vendor it with `relctl repair`, or accept it with `relctl check --exclude " +
                   shell_quote(library) + "`";
        }
        return context_.expected.core_of(binary.name) != nullptr
                   ? "list it in the core's `vendor`, or in its `external` if users get it elsewhere"
                   : "link it statically, or list it in `wheel.external` if users get it elsewhere";
    }

    const CheckContext& context_;
    Findings& findings_;
    const Policy policy_ = context_.policy ? *context_.policy : policies_for(Libc::glibc, "x86_64").back();
    const std::set<const MemberFacts*> imported_ = context_.imported_binaries();
    std::set<std::string> told_;
    std::vector<std::pair<std::string, std::string>> of_dependencies_;  // Each with its first user.
    std::set<const MemberFacts*> reached_;
    bool opens_libraries_ = context_.loading.opens_libraries;
};

}  // namespace

void check_libraries(const CheckContext& context, Findings& findings) {
    LibraryCheck(context, findings).run();
}

}  // namespace relctl
