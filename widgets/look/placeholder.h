#pragma once

#include "widgets/look/notice.h"

class QProgressBar;

namespace gpuperch {

/// Fills a page that has nothing to show yet with the reason, and with what the user can do next.
class Placeholder : public QWidget
{
public:
    struct Content
    {
        QString title;
        QString message;
        QString detail;
        QList<Offer> offers; ///< The first is the recommended one.
        bool isBusy = false;
    };

    /// `figure`, if given, is shown above the title.
    explicit Placeholder(QWidget *figure = nullptr);
    void present(const Content &content);

private:
    QLabel *m_title;
    QLabel *m_message;
    QLabel *m_detail;
    QProgressBar *m_progress;
    OfferBar *m_offers;
};

} // namespace gpuperch
