#pragma once

#include "base/text.h"
#include "models/domain/jobspec.h"

namespace gpuperch {

// The variables that a job gets unless it is given its own.

/// Without a terminal, Python holds its output back until 8 KiB have gathered.
[[nodiscard]] inline Variable unbufferedPython()
{
    return {u"PYTHONUNBUFFERED"_s, u"1"_s};
}

/// PyTorch asks for the user's name, which fails for an ID that the image does not know.
[[nodiscard]] inline Variable nameOfAnyUser()
{
    return {u"USER"_s, u"user"_s};
}

/// Such a user's home would be "/", where libraries cannot keep their caches.
[[nodiscard]] inline Variable homeOfAnyUser()
{
    return {u"HOME"_s, u"/tmp"_s};
}

[[nodiscard]] inline bool isDefaultVariable(const Variable &variable)
{
    return variable == unbufferedPython() || variable == nameOfAnyUser() || variable == homeOfAnyUser();
}

} // namespace gpuperch
