#include "compilers/call_plan.hpp"

#include <algorithm>
#include <fmt/format.h>

namespace relctl {

Strings intermediates_in(std::string_view line) {
    Strings names;
    for (std::size_t start = 0; (start = line.find(call_folder, start)) != std::string_view::npos;) {
        start += call_folder.size();
        std::string name(line.substr(start, line.find('"', start) - start));
        if (!std::ranges::contains(names, name)) names.push_back(std::move(name));
    }
    return names;
}

std::string intermediate(const std::string& name) { return fmt::format("\"{}{}\"", call_folder, name); }

}  // namespace relctl
