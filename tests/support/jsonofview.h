#pragma once

#include "base/json.h"
#include "k8s/api/jsonview.h"

namespace gpuperch::test {

/// All that can be read of `view`. A view cannot tell false, or an empty text, list or object, apart: each is false
/// here.
[[nodiscard]] inline Json jsonOf(const k8s::JsonView &view)
{
    Json copy;
    for (const auto &[key, member] : view.fields())
        copy[QString::fromUtf8(QByteArrayView(key)).toStdString()] = jsonOf(member);
    for (const k8s::JsonView &item : view.items())
        copy.push_back(jsonOf(item));
    if (!copy.is_null())
        return copy;
    if (!view.utf8().empty())
        return view.string();
    return view.integer(0) == view.integer(1) ? Json(view.integer()) : Json(view.boolean());
}

} // namespace gpuperch::test
