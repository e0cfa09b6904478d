import { redeemLink } from "./auth.ts";

void redeemLink();
