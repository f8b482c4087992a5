#include "rules/libraries.hpp"

#include <algorithm>
#include <fmt/format.h>

#include "base/paths.hpp"
#include "dependencies/derive.hpp"

namespace relctl {
namespace rule {

const Rule external_library({
    .name = "external-library",
    .topic = Topic::native_code,
    .finds =
        "A needed library that is neither inside nor allowed. With no recipe, those of the toolkit and of "
        "torch only warn, as do all for a bare library with no `--policy`. The driver is always allowed.",
    .why = "The user's system may not have it.",
    .remedy = "Vendor it, or declare it with `external` or `--exclude`.",
});

const Rule rpath({
    .name = "rpath",
    .topic = Topic::native_code,
    .finds = "A search path that does not start at `$ORIGIN`: an error if only it could lead to a needed "
             "library. A library inside that no path leads to: an error if it is a vendored copy.",
    .why = "The binary loads only where it was built.",
    .remedy = "Start search paths at `$ORIGIN`, or run `relctl repair`.",
});

}  // namespace rule

namespace {

// What is left for someone else to supply, with the binaries that need it.
using ExternalLibraries = std::map<std::string, Strings>;

class LibraryCheck {
public:
    LibraryCheck(const CheckContext& context, Findings& findings) : subject_(context), findings_(findings) {}

    void run() {
        for (const MemberFacts* binary : subject_.artifact.binaries()) {
            if (binary->elf->machine == subject_.machine) check_binary(*binary);
        }
        for (const auto& [library, users] : expected_outsiders_) {
            const bool is_torch = supplier_of(library) == Supplier::torch;
            findings_.warning(
                rule::external_library, users[0],
                fmt::format("needs {}, which {} must supply{}", library,
                            is_torch ? "torch" : "an nvidia-* wheel or the system",
                            users.size() > 1 ? fmt::format(" ({} binaries do)", users.size()) : ""),
                "depend on the package that has it; to accept it, " +
                    subject_.expected.how_to_set("external", "--exclude " + shell_quote(library)));
        }
    }

private:
    [[nodiscard]] bool is_declared(const MemberFacts& binary, const std::string& library) const {
        const CoreExpectation* core = subject_.expected.core_of(binary.name);
        // torch brings its own, and a second OpenMP runtime in one process would fight it.
        if (library == "libgomp.so.1" && uses_torch(*binary.elf)) return true;
        return matches_any(subject_.expected.external, library) ||
               (core != nullptr && matches_any(core->external, library));
    }

    [[nodiscard]] bool system_has(const std::string& library) const {
        return policy_.allows_library(library) || supplier_of(library) == Supplier::driver ||
               (!subject_.policy && library.starts_with("libc.musl-"));
    }

    [[nodiscard]] bool is_unused_runtime(const MemberFacts& binary) const {
        const std::string name = base_name(binary.name);
        return matches_any(platform_tables().runtime_libraries, name) &&
               subject_.artifact.kind == ArtifactKind::wheel &&
               std::ranges::none_of(subject_.dependencies, [&](const auto& user) {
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
        const auto dependencies = subject_.dependencies.find(&binary);
        for (const Dependency& dependency :
             dependencies == subject_.dependencies.end() ? std::vector<Dependency>() : dependencies->second) {
            if (dependency.found != nullptr || system_has(dependency.name)) continue;
            const Supplier supplier = supplier_of(dependency.name);
            const bool declared = is_declared(binary, dependency.name);
            // The system or a preload supplies a known library, unless a lost $ORIGIN shows that it was to be
            // searched for.
            const bool is_provided = declared || supplier != Supplier::unknown;
            if (is_provided ? lost_origin && supplier != Supplier::torch : has_absolute) {
                stranded.push_back(dependency.name);
            }
            if (dependency.unreached != nullptr) {
                report_unreached(binary, dependency.name, *dependency.unreached);
            } else if (!declared) {
                report_outsider(binary, dependency.name, supplier);
            }
        }
        if (stray.empty()) return;
        findings_.add(
            error_if(!stranded.empty()), rule::rpath, binary.name,
            fmt::format("its search path holds {}, which means nothing on a user's machine{}",
                        join_some(stray),
                        stranded.empty() ? "" : ", and only that could lead to " + join_some(stranded)),
            "use paths that start with $ORIGIN, quoted so that make and the shell leave it alone");
    }

    // Under another name than its file has, the copy serves only once something else has loaded it.
    void report_unreached(const MemberFacts& binary, const std::string& needed, const MemberFacts& library) {
        findings_.add(error_if(subject_.is_vendored(library.name) && base_name(library.name) == needed),
                      rule::rpath, binary.name,
                      fmt::format("needs {}, which is inside, but no search path leads to it", library.name),
                      fmt::format("add {} to its search path, unless the package loads that library first",
                                  origin_entry(binary.name, folder_of(library.name))));
    }

    void report_outsider(const MemberFacts& binary, const std::string& library, Supplier supplier) {
        if (supplier != Supplier::unknown && !subject_.expected.has_recipe) {
            expected_outsiders_[library].push_back(binary.name);
            return;
        }
        const bool claims_nothing = !subject_.policy && subject_.artifact.kind == ArtifactKind::library;
        findings_.add(error_if(!claims_nothing && !is_unused_runtime(binary)), rule::external_library,
                      binary.name,
                      fmt::format("needs {}, which is neither inside nor allowed by {}", library,
                                  subject_.policy ? policy_.platform.policy() : "manylinux"),
                      outsider_hint(binary, library));
    }

    [[nodiscard]] std::string outsider_hint(const MemberFacts& binary, const std::string& library) const {
        if (library.starts_with("libpython")) return "do not link an extension against libpython";
        if (policy_.platform.libc == Libc::musl && std::ranges::contains(binary.elf->needed, "libc.so.6")) {
            return "it was built against glibc: build it in a musllinux image, or claim a manylinux level";
        }
        if (!subject_.expected.has_recipe) {
            return "vendor it with `relctl repair`, or accept it with `relctl check --exclude " +
                   shell_quote(library) + "`";
        }
        return subject_.expected.core_of(binary.name) != nullptr
                   ? "list it in the core's `vendor`, or in its `external` if users get it elsewhere"
                   : "link it statically, or list it in `wheel.external` if users get it elsewhere";
    }

    const CheckContext& subject_;
    Findings& findings_;
    // With no claim, the newest level still says which libraries every system has.
    const Policy policy_ = subject_.policy ? *subject_.policy : policies_for(Libc::glibc, "x86_64").back();
    ExternalLibraries expected_outsiders_;
};

}  // namespace

void check_libraries(const CheckContext& context, Findings& findings) {
    LibraryCheck(context, findings).run();
}

}  // namespace relctl
