#pragma once

#include <QLayout>

namespace gpuperch {

class Draft;

/// The editors of the draft's volume `index`; which of them show depends on its kind.
[[nodiscard]] QLayout *volumeEditor(Draft &draft, qsizetype index);

} // namespace gpuperch
