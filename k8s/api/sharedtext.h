#pragma once

#include <QString>

#include <string_view>

namespace gpuperch::k8s {

/// Works like QString::fromUtf8(), but a text that this thread has decoded lately shares its memory with that one. Use
/// it for what many objects have in common, such as a namespace or an image.
[[nodiscard]] QString sharedText(std::string_view utf8);

} // namespace gpuperch::k8s
