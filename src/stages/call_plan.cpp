#include "stages/call_plan.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "stages/job_files.hpp"

namespace relctl {

Strings intermediates_in(std::string_view script) {
    Strings names;
    for (std::size_t start = 0; (start = script.find(call_folder, start)) != std::string_view::npos;) {
        start += call_folder.size();
        std::string name(script.substr(start, script.find('"', start) - start));
        if (!std::ranges::contains(names, name)) names.push_back(std::move(name));
    }
    return names;
}

std::string intermediate(const std::string& name) { return fmt::format("\"{}{}\"", call_folder, name); }

std::string hand_over(const Strings& names, const std::string& target) {
    // A compiler also replaces a link, and does not write through it.
    return fmt::format("[ ! -f {1} ] || rm -f -- {1}\ncat {0} >{1}\n",
                       join(map_each(names, intermediate), " "), shell_quote(target));
}

}  // namespace relctl
