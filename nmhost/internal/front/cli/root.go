// Package cli is the nmhost command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"tabwire"
	"tabwire/internal/errs"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/config/home"
	"tabwire/nmhost/internal/front/dev"
	"tabwire/nmhost/internal/ipc/client"
)

//go:generate go test -run TestThePageOfCommandsIsCurrent . -update

// app is what every command works with.
type app struct {
	home   home.Dir
	client *client.Client
	// route holds the flags that routeFlags declares.
	route  route
	stdin  io.Reader
	stdout io.Writer
	stderr io.Writer
	// json is the value of --json, for commands that called jsonFlag.
	json bool
}

// usageError is a mistake in the command line, which exits with 2. Other errors exit with 1.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// errReported fails a command that has already said why.
var errReported = errors.New("reported")

// Main runs a command line and returns its exit code.
func Main(args []string) int {
	dir, err := home.Find()
	if err != nil {
		fmt.Fprintln(os.Stderr, "nmhost:", err)
		return 1
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	a := &app{home: dir, client: client.New(dir), stdin: os.Stdin, stdout: output{ctx, os.Stdout}, stderr: output{ctx, os.Stderr}}
	session := api.Session{Client: "cli", Watching: os.Getenv("TABWIRE_WATCHING") != ""}
	return a.run(api.WithSession(ctx, session), args)
}

func (a *app) run(ctx context.Context, args []string) int {
	root := a.rootCommand()
	root.SetArgs(args)
	// Whatever fails before a command starts is cobra's complaint about the command line.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	if ended, ok := errors.AsType[dev.Ending](err); ok {
		return ended.Repeat()
	}
	if started && !errors.As(err, new(usageError)) {
		a.report(err)
		return 1
	}
	// Parsing stops at the first mistake, which may come before --json.
	a.json = a.json || !started && slices.Contains(args, "--json")
	if !errors.As(err, new(*errs.Error)) {
		err = errs.Errorf(errs.InvalidInput, "%v", err).WithHint("See `" + cmd.CommandPath() + " --help`.")
	}
	a.report(err)
	return 2
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "nmhost",
		Short:         "Tabwire lets a coding agent debug the browser you already have open",
		Version:       tabwire.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("The browser", append(a.operationCommands(), a.reproCommand())...)
	group("Agents", a.mcpCommand(), a.connectCommand(), a.devCommand(), a.serveCommand(), a.snippetCommand(), a.tokenCommand(), a.dashboardCommand())
	group("The journal", a.whyCommand(), a.journalCommand())
	group("Set-up", a.demoCommand(), a.installCommand(), a.uninstallCommand(), a.launchCommand(),
		a.statusCommand(), a.doctorCommand(), a.packCommand(), a.versionCommand())
	group("Settings", a.allowCommand(), a.denyCommand(), a.nameCommand(), a.configCommand())
	return root
}

// syncHosts returns once every running browser has the settings as they are now.
func (a *app) syncHosts(ctx context.Context) { a.client.Hosts(ctx) }
