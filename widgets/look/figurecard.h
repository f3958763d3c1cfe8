#pragma once

#include <QFrame>

class QLabel;

namespace gpuperch {

/// One large figure, with its title above and a note below. The cards of a row are equally wide, whatever they say.
class FigureCard : public QFrame
{
public:
    explicit FigureCard(const QString &title = {});

    void setTitle(const QString &title);
    /// An empty `figure` shows as unknown, and `note` should then say why.
    void present(const QString &figure, const QString &note);

private:
    QLabel *m_title;
    QLabel *m_figure;
    QLabel *m_note;
};

} // namespace gpuperch
