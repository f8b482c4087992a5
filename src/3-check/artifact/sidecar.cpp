#include "artifact/sidecar.hpp"

namespace relctl {

Strings sidecar_archs(const std::vector<Target>& targets, CodeKind kind) {
    Strings archs;
    for (const Target& target : targets) {
        if (target.kind == kind) archs.push_back(target.arch.text());
    }
    return archs;
}

Json parse_sidecar(std::string_view text) {
    Json sidecar = parse_json_object(text);
    if (sidecar.contains("format")) require_format(sidecar, sidecar_format);
    return sidecar;
}

std::string text_at(const Json& object, const std::string& key) {
    const auto found = object.find(key);
    return found != object.end() && found->is_string() ? found->get<std::string>() : "";
}

}  // namespace relctl
