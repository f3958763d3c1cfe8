#pragma once

class QString;
class QWidget;

namespace gpuperch {

struct WallContent;

/// Paints all of `widget`, during its paint event. Everything is sized by the widget, so that the same picture fills a
/// screen of any resolution.
void paintWall(QWidget &widget, const WallContent &content, const QString &time);

} // namespace gpuperch
