#pragma once

#include <algorithm>
#include <functional>
#include <type_traits>
#include <utility>
#include <vector>

namespace relctl {

template <typename Range, typename Value>
bool has(const Range& range, const Value& value) {
    return std::find(range.begin(), range.end(), value) != range.end();
}

template <typename T, typename Range = std::vector<T>>
void append(std::vector<T>& list, const Range& more) {
    list.insert(list.end(), more.begin(), more.end());
}

template <typename T>
void sort_unique(std::vector<T>& list) {
    std::sort(list.begin(), list.end());
    list.erase(std::unique(list.begin(), list.end()), list.end());
}

template <typename Range, typename Function>
auto map_each(const Range& range, Function function) {
    std::vector<std::decay_t<decltype(function(*range.begin()))>> result;
    result.reserve(range.size());
    for (const auto& item : range) result.push_back(function(item));
    return result;
}

// The first item that passes, or null.
template <typename Range, typename Predicate>
auto* find_first(Range& range, Predicate predicate) {
    const auto found = std::find_if(range.begin(), range.end(), predicate);
    return found == range.end() ? nullptr : &*found;
}

}  // namespace relctl
