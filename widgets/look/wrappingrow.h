#pragma once

#include <QLayout>

namespace gpuperch {

/// Lays out widgets side by side as row() does, and goes on in another line where the width ends. The widgets after a
/// null item stand at the right, and move to a line of their own together. A widget that expands, such as a filter box,
/// takes what its line has to spare.
[[nodiscard]] QLayout *wrappingRow(const QList<QWidget *> &widgets, int spacing = 8);

} // namespace gpuperch
