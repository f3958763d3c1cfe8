#pragma once

#include "base/result.h"
#include "widgets/look/theme.h"

#include <QFrame>
#include <QWidget>
#include <Qt>

class QLabel;
class QPushButton;

namespace gpuperch {

/// A button's label and the callback that a click on it runs.
struct Offer
{
    QString label;
    std::function<void()> accept;
};

/// Returns an offer that triggers the action, or none if the user cannot take it now.
[[nodiscard]] QList<Offer> offerOf(QAction *action);

/// A row of buttons that is replaced as a whole.
class OfferBar : public QWidget
{
public:
    explicit OfferBar(Qt::Alignment alignment = Qt::AlignLeft);
    void setOffers(const QList<Offer> &offers, bool firstIsPrimary = false);

private:
    QList<Offer> m_offers;
    QList<QPushButton *> m_buttons;
};

/// A tinted box with a message, what can be done about it, and the raw detail a click away. Hidden while empty.
class Notice : public QFrame
{
public:
    struct Content
    {
        Tone tone = Tone::Neutral;
        QString message;
        QString detail;
        QString title;
        QList<Offer> offers;
        QString detailTitle; ///< The label of the button that shows `detail`. By default, "What the cluster said".
    };

    Notice();
    void present(const Content &content);
    void presentDismissible(Content content);

private:
    QLabel *m_title;
    QLabel *m_message;
    OfferBar *m_offers;
    QLabel *m_detail;
    QPushButton *m_disclosure;
};

} // namespace gpuperch
