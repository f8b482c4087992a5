#include "cores/ingredients.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "toolchain/builder.hpp"
#include "toolchain/python.hpp"

namespace relctl {
namespace {

const Component* owner_of(const std::string& library, const std::vector<Component>& components) {
    return find_first(components,
                      [&](const Component& each) { return std::ranges::contains(each.libraries, library); });
}

// Nothing for one of the project's own.
std::optional<Component> origin_of(const VendoredLibrary& library, const std::vector<Component>& builder,
                                   const Sandbox& sandbox) {
    const fs::path copy = sandbox.scratch() / "vendored" / base_name(library.needed_as);
    const fs::path noted = fs::path(copy) += ".origin";
    // One that is opened by name came along with the library that opens it.
    const std::string origin = fs::exists(noted) ? std::string(trim(read_text(noted)))
                                                 : std::string(builder_prefix) + "/" + library.needed_as;
    const std::optional<fs::path>& site = sandbox.python_folder();
    const bool is_in_site =
        site && origin.starts_with(sandbox.engine().path_of(python_packages_mount(*site)) + "/");
    if (!is_in_site && (builder.empty() || !origin.starts_with(builder_prefix)))
        return described_component(fs::path(copy) += ".package");
    const std::vector<Component> components = is_in_site ? components_of_site(*site) : builder;
    const Component* owner = owner_of(base_name(origin), components);
    return owner != nullptr ? std::optional(*owner) : std::nullopt;
}

bool needs_shared(const ArtifactFacts& facts, const std::string& library) {
    return std::ranges::any_of(facts.binaries(), [&](const MemberFacts* binary) {
        return std::ranges::any_of(
            binary->elf->needed, [&](const std::string& name) { return name.starts_with(library + ".so"); });
    });
}

// nvcc links it unasked, and CMake names it even where nothing is taken from it.
bool has_static_cudart(const BuildOutput& built, const ArtifactFacts& facts, const BuildSpec& core) {
    return core.cuda && std::ranges::any_of(facts.binaries(), [&](const MemberFacts* binary) {
               const MappedFile content(built.files.at(path_from(core.placement.dest, binary->name)));
               return search(as_text(content.bytes()),
                             "CUDA driver version is insufficient for CUDA runtime version") !=
                      std::string::npos;
           });
}

Strings linked_archives(const BuildOutput& built, const ArtifactFacts& facts,
                        const std::vector<Component>& builder) {
    const bool prefers_archives = std::ranges::contains(built.linked, "-static");
    Strings archives;
    for (const std::string& name : built.linked) {
        if (matches_any({"libcudart_static*", "libcudadevrt*", "libculibos*"}, name)) continue;
        if (name.ends_with(".a")) {
            archives.push_back(name);
        } else if (!needs_shared(facts, name) &&
                   (prefers_archives || owner_of(name + ".so", builder) == nullptr)) {
            archives.push_back(name + ".a");
        }
    }
    return archives;
}

}  // namespace

std::vector<Ingredient> find_ingredients(BuildOutput& built, const ArtifactFacts& facts,
                                         const std::vector<VendoredLibrary>& vendored,
                                         const Sandbox& sandbox) {
    const fs::path& root = sandbox.image().root;
    const std::vector<Component> builder =
        root.empty() ? std::vector<Component>() : load_components(root.parent_path());
    std::vector<Ingredient> ingredients;
    const auto add = [&](Ingredient package, const Strings& members) {
        package.libraries = members;
        add_ingredient(ingredients, package);
        for (const fs::path& text : package.texts)
            built.attachments[fmt::format("{}/{}/{}", licenses_folder, package.name,
                                          text.filename().string())] = text;
    };
    for (const VendoredLibrary& library : vendored) {
        if (const std::optional<Component> package = origin_of(library, builder, sandbox))
            add(*package, {library.member});
    }
    Strings archives = linked_archives(built, facts, builder);
    if (!builder.empty() && has_static_cudart(built, facts, sandbox.core()))
        archives.emplace_back("libcudart_static.a");
    for (const std::string& archive : archives) {
        const Component* package = owner_of(archive, builder);
        // The start-up code of glibc and GCC is in every binary, and its licences ask for no notice.
        if (package != nullptr &&
            !matches_any({"sysroot_*", "gcc_*", "libgcc*", "libstdcxx*", "python"}, package->name))
            add(*package, {});
    }
    return ingredients;
}

}  // namespace relctl
