#pragma once

#include "base/field.h"
#include "base/text.h"

#include <tl/expected.hpp>

#include <functional>

namespace gpuperch {

struct Error
{
    enum Kind { BadInput, NotFound, Taken, Forbidden, Unauthorized, Refused, Unreachable, Cancelled, Incompatible };

    Kind kind = Refused;
    QString message; ///< Plain text that names the cause and, where there is one, the fix.
    QString detail;  ///< What the server or library said, if the message does not repeat it.
    int httpStatus = 0;
    Field field = Field::None;

    bool operator==(const Error &) const = default;
};

template <typename T>
using Result = tl::expected<T, Error>;

/// Every asynchronous call takes an `owner` and a callback. The callback runs later, on the owner's thread.
/// Destroying the owner cancels the call, and the callback then never runs.
template <typename T>
using Callback = std::function<void(const Result<T> &)>;

[[nodiscard]] inline tl::unexpected<Error> failure(Error error)
{
    return tl::unexpected(std::move(error));
}

[[nodiscard]] inline tl::unexpected<Error> badInput(QString message)
{
    return failure({Error::BadInput, std::move(message)});
}

/// Treats NotFound as success. Use it for a deletion, which has succeeded if the object is already gone.
template <typename T>
[[nodiscard]] Result<void> ignoringNotFound(const Result<T> &result)
{
    return result || result.error().kind == Error::NotFound ? Result<void>() : failure(result.error());
}

} // namespace gpuperch
