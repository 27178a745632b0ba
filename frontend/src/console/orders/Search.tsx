import { skipToken, useQuery } from "@tanstack/react-query";
import { Search, SearchX } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Navigate, useLocation, useNavigate } from "react-router";

import { api, body } from "../../api/client";
import { Page } from "../../layout/Page";
import { Button } from "../../ui/Button";
import { Loaded, Message } from "../../ui/states";
import { Buyer } from "./Buyer";
import { OrderTable } from "./OrdersPage";
import { PhoneReads } from "./PhoneReads";

export function SearchBox() {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const [text, setText] = useState("");
  return (
    <form
      role="search"
      className="console-search"
      onSubmit={(event) => {
        event.preventDefault();
        // It travels as state, so that no phone gets into an address.
        if (text.trim()) void navigate("/console/search", { state: text.trim() });
      }}
    >
      <div className="box">
        <Search />
        <input
          type="search"
          autoComplete="off"
          maxLength={80}
          aria-label={t("console.search.prompt")}
          placeholder={t("console.search.prompt")}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <Button type="submit" look="quiet">
          {t("console.search.title")}
        </Button>
      </div>
    </form>
  );
}

export function SearchPage() {
  const { t } = useTranslation();
  const location = useLocation();
  const query = typeof location.state === "string" ? location.state : "";
  const found = useQuery({
    queryKey: ["console", "search", location.key],
    queryFn: query ? () => body(api.POST("/api/v1/admin/search", { body: { query } })) : skipToken,
  });
  if (!query) return <Navigate replace to="/console/orders" />;
  return (
    <Page title={t("console.search.title")}>
      <Loaded query={found}>
        {({ user, orders }) =>
          user || orders.length > 0 ? (
            <>
              {user && <Buyer key={location.key} userId={user.user_id} masked={user.phone} />}
              <OrderTable orders={orders} />
              {orders.length >= 100 && <small>{t("console.search.newest")}</small>}
              {user && <PhoneReads userId={user.user_id} />}
            </>
          ) : (
            <Message
              icon={SearchX}
              title={t("console.search.nothing")}
              text={t("console.search.nothingText")}
            />
          )
        }
      </Loaded>
    </Page>
  );
}
