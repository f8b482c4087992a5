#include "trial/excuses.hpp"

#include "dependencies/derive.hpp"
#include "trial/packages.hpp"

namespace relctl {
namespace {

using Part = LoadFailure::Kind;

bool is_named_for_another_system(const std::string& module) {
    static const Strings systems = split(
        "aix android *bsd cocoa darwin emscripten ios jython mac macos macosx msvc* nt osx pyodide pypy "
        "solaris *sunos wasm win win32* win64 *windows");
    return std::ranges::any_of(split(lower(split_once(module, ".").second), "._"),
                               [](const std::string& word) { return matches_any(systems, word); });
}

// Only older or newer Pythons have these, and no package brings them under their own names.
bool is_of_other_pythons(const std::string& module) {
    static const Strings modules = split(
        "annotationlib compression graphlib tomllib zoneinfo aifc asynchat asyncore audioop cgi cgitb chunk "
        "crypt imghdr imp mailcap nntplib pipes smtpd sndhdr sunau telnetlib uu xdrlib");
    return std::ranges::contains(modules, module);
}

bool lacks_other_package(const LoadFailure& failure) {
    return !failure.missing_module.empty() && failure.missing_from.empty();
}

}  // namespace

bool Excuses::is_entry_point(const LoadFailure& failure) const {
    const std::string project = escaped_name(candidate_.facts().wheel_name.value().project);
    return failure.kind == Part::command ||
           (failure.kind == Part::package &&
            (failure.target == project || !top_level_packages(candidate_.facts()).contains(project)));
}

std::optional<Excuse> Excuses::of(const LoadFailure& failure) const {
    // Nobody can have such an installation in use.
    if (failure.dependency_fails_alone && tried_.versions == "lowest") {
        return Excuse{Excuse::Kind::unproven,
                      failure.dependency + " does not import by itself, under Python " + tried_.python};
    }
    if (failure.is_at_exit || failure.company != LoadFailure::Company::alone) return std::nullopt;
    if (supplier_of(failure.missing_library) == Supplier::driver && !has_gpu_)
        return Excuse{Excuse::Kind::no_gpu,
                      "it needs the driver's " + failure.missing_library + ", which has no stub"};
    if (supplier_of(failure.missing_library) == Supplier::rocm)
        return Excuse{Excuse::Kind::no_gpu,
                      "it needs ROCm's " + failure.missing_library + ", which no trial has"};
    if (const std::optional<std::string> lack = what_the_system_lacks(failure))
        return Excuse{is_entry_point(failure) ? Excuse::Kind::untried : Excuse::Kind::unproven, *lack};
    if (const std::optional<std::string> why = why_optional(failure))
        return Excuse{Excuse::Kind::optional, *why};
    if (failure.asked_for_gpu && failure.is_refusal && !has_gpu_) {
        return Excuse{Excuse::Kind::no_gpu, "its import looks for a GPU, and fails without one: " +
                                                split_once(failure.message, "\n").first};
    }
    if (failure.asked_for_compiler && failure.is_refusal) {
        return Excuse{is_entry_point(failure) ? Excuse::Kind::untried : Excuse::Kind::unproven,
                      "it looks for a compiler as it is imported, and the trial's system has none"};
    }
    return std::nullopt;
}

std::optional<std::string> Excuses::what_the_system_lacks(const LoadFailure& failure) const {
    const bool is_absent = !failure.missing_library.empty() && !failure.library_is_installed;
    if (is_absent && libraries_.includes(failure.missing_library))
        return "it leaves " + failure.missing_library + " to the user's system";
    if (failure.error_number == ENOEXEC && tried_.system.ends_with("qemu"))
        return "it starts a program of its own, which qemu does not follow";
    const MemberFacts* binary = candidate_.facts().member(failure.target);
    if (binary != nullptr && binary->elf && uses_torch(*binary->elf) && !tried_.packages.contains("torch") &&
        tried_.versions != "borrowed" && failure.kind >= Part::extension)
        return "it needs torch, which the wheel does not require";
    if (tried_.versions != "borrowed" || failure.kind == Part::module) return std::nullopt;
    if (lacks_other_package(failure))
        return "the Python whose packages were borrowed has no " + failure.missing_module;
    if (is_absent && supplier_of(failure.missing_library) != Supplier::unknown)
        return "the Python whose packages were borrowed has no " + failure.missing_library;
    return std::nullopt;
}

std::optional<std::string> Excuses::why_optional(const LoadFailure& failure) const {
    if (failure.kind == Part::statement) return why_part_may_be_absent(failure);
    if (failure.kind == Part::package && is_entry_point(failure)) return std::nullopt;
    const bool is_private = failure.kind != Part::command && failure.module.contains("._");
    if (is_private && failure.loads_with_others)
        return "it is private, and loads after the module that imports it";
    if (failure.kind == Part::module) return why_module_is_optional(failure);
    if (lacks_other_package(failure) && extras_ != nullptr && extras_->bring(failure.missing_module))
        return "it needs " + failure.missing_module + ", which comes with an extra";
    if (failure.kind == Part::command || failure.kind == Part::package) return std::nullopt;
    if (is_variant_build(failure.target) && !failure.missing_library.empty() && !failure.library_is_installed)
        return "it is one of several builds, and is for a system that has " + failure.missing_library;
    // Compiled code may import it only beside a later release, which no reading of the Python code shows.
    if (is_private && tried_.versions == "lowest" && failure.is_import_error && !failure.is_from_loader)
        return "it is private, its package imports without it, and it needs more than the lowest versions";
    return std::nullopt;
}

std::optional<std::string> Excuses::why_module_is_optional(const LoadFailure& failure) const {
    if (failure.is_for_other_system || failure.lacks_system_call ||
        (failure.asked_for_system && failure.is_refusal) ||
        (failure.missing_from.empty() && is_named_for_another_system(failure.module)))
        return "it is for another system";
    if (failure.missing_from == "wheel") return why_part_may_be_absent(failure);
    if (lacks_other_package(failure)) {
        const bool is_fault =
            source_of_module(candidate_.facts(), candidate_.sources, failure.missing_module) ||
            (is_of_other_pythons(failure.missing_module) && !failure.is_conditional);
        return is_fault ? std::nullopt : std::optional("it needs " + failure.missing_module);
    }
    if (!failure.absent_package.empty()) return "it needs " + failure.absent_package;
    if (failure.is_program) return "it is a program, which runs as it is imported";
    if (failure.is_refusal && failure.is_import_error && !failure.asked_for_gpu)
        return "it raises ImportError on purpose";
    if (failure.is_unused) return "it is not meant to be imported";
    return std::nullopt;
}

// As for an extension module that only some builds have. Not if the project has it as Python code.
std::optional<std::string> Excuses::why_part_may_be_absent(const LoadFailure& failure) const {
    const std::string& missing = failure.missing_module;
    if (missing.empty() || source_of_module(candidate_.facts(), candidate_.sources, missing))
        return std::nullopt;
    if (is_named_for_another_system(missing)) return missing + " is for another system";
    const bool is_private = missing.at(missing.rfind('.') + 1) == '_';
    if (failure.missing_is_conditional || (failure.is_conditional && is_private))
        return "the wheel's code is written to work without " + missing;
    return std::nullopt;
}

}  // namespace relctl
