package cli

import "github.com/spf13/cobra"

func (a *app) reproExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "export FILE --output SPEC",
		Short:   "Write a repro as a Playwright test",
		Example: "  nmhost repro export repros/cart.json --output tests/cart.spec.ts",
		Args:    cobra.ExactArgs(1),
	}
	output := cmd.Flags().StringP("output", "o", "", "the test's `file`, ending in .ts or .js")
	_ = cmd.MarkFlagRequired("output")
	a.jsonFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		exported, err := a.repros(a.client).Export(args[0], *output)
		if err != nil {
			return err
		}
		return a.printEither(exported, exported.Render)
	}
	return cmd
}
