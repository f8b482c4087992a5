#pragma once

#include "recipe/core_keys.hpp"

namespace relctl {

// Binds a core's key to a field of one of the parts of CoreSettings.

using CoreBinding = Binding<CoreSettings, CoreContext>;
template <typename Value>
using CoreReader = Value(const CoreContext& context, const YamlNode* node, const CoreSettings& core);

// A group's keys are read into the group that was added last, and stored from the core's own.
template <typename Part, typename Core>
auto& part_of(Core& core) {
    if constexpr (std::is_same_v<Part, BuildEnvironment>) {
        return core.environment;
    } else if constexpr (std::is_same_v<Part, Placement>) {
        return core.placement;
    } else if constexpr (std::is_same_v<Part, OwnBuild>) {
        using Result = std::conditional_t<std::is_const_v<Core>, const OwnBuild, OwnBuild>;
        if (auto* command = std::get_if<CommandSettings>(&core.method)) return static_cast<Result&>(*command);
        return static_cast<Result&>(std::get<BackendSettings>(core.method));
    } else if constexpr (std::is_same_v<Part, SourceGroup>) {
        return std::is_const_v<Core> ? core.groups.front() : core.groups.back();
    } else {
        return std::get<Part>(core.method);
    }
}

inline void to_json(Json& json, const Version& version) { json = version.text(); }
inline void to_json(Json& json, const PassedVariables& passed) { json = passed.names; }

// For a key whose value depends on other keys, or whose absence means something.
template <typename Part, typename Field>
CoreBinding setting(Field Part::* member, const Json& schema,
                    const std::type_identity_t<std::function<CoreReader<Field>>>& read) {
    return {.schema = schema,
            .read = [=](const CoreContext& context, const YamlNode* node,
                        CoreSettings& core) { part_of<Part>(core).*member = read(context, node, core); },
            .stored = [=](const CoreSettings& core) { return Json(part_of<Part>(core).*member); }};
}

template <typename Part, typename Field>
CoreBinding setting(Field Part::* member, const Type<Field>& type) {
    return setting(member, type.schema,
                   [=](const CoreContext& context, const YamlNode* node, const CoreSettings& core) {
                       return node != nullptr ? type.read(context, *node) : part_of<Part>(core).*member;
                   });
}

// For flags, which a group adds to the core's.
inline CoreBinding added_to(Strings SourceGroup::* member, const Type<Strings>& type) {
    return setting(member, type.schema,
                   [=](const CoreContext& context, const YamlNode* node, const CoreSettings& core) {
                       Strings values = core.groups.back().*member;
                       if (node != nullptr) append(values, type.read(context, *node));
                       return values;
                   });
}

}  // namespace relctl
