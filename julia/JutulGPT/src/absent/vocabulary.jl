# The names that stand in for a plotting package. A name that is not here stays undefined, so a misspelt call of the
# simulator is never taken for plotting.

words(text::String) = Symbol.(split(text))

"Each name both as it is and with a `!`."
both_forms(text::String) = Symbol[Symbol(name, ending) for name in split(text) for ending in ("", "!")]

const COLOUR_NAMES = words("""
    RGB RGBA HSV HSL Gray Colorant ColorScheme colorschemes distinguishable_colors colormap cgrad latexstring
    @colorant_str @L_str""")

const MAKIE_NAMES = [
    both_forms("""
        plot lines linesegments scatter scatterlines meshscatter stairs stem series band barplot hist stephist density
        boxplot violin ecdfplot qqplot rainclouds waterfall pie errorbars rangebars hexbin heatmap image spy contour
        contourf contour3d tricontourf triplot voronoiplot surface wireframe mesh poly volume volumeslices voxels arrows
        arrows2d arrows3d quiver streamplot text textlabel annotation annotations tooltip bracket hlines vlines hspan
        vspan ablines graphplot""")
    words("""
        Figure Axis Axis3 PolarAxis LScene Scene GridLayout Legend Colorbar Label Box Slider SliderGrid IntervalSlider
        Button Toggle Menu Textbox Checkbox DataInspector Observable Theme Attributes VideoStream
        LineElement MarkerElement PolyElement DataAspect AxisAspect Aspect Auto Fixed Relative Mixed Inside Outside
        Top Bottom Left Right TopLeft TopRight BottomLeft BottomRight Reverse Cycle Cycled Categorical Linestyle
        LinearTicks WilkinsonTicks LogTicks MultiplesTicks IntervalsBetween BBox Circle Sphere Rect Rect2f Rect3f
        Point Point2 Point3 Point2f Point3f Point2d Point3d Vec Vec2 Vec3 Vec2f Vec3f RGBf RGBAf NoShading
        Makie axislegend xlims! ylims! zlims! limits! autolimits! reset_limits! tightlimits! linkaxes! linkxaxes!
        linkyaxes! hidedecorations! hidexdecorations! hideydecorations! hidezdecorations! hidespines! colsize! rowsize!
        colgap! rowgap! trim! resize_to_layout! translate! cam3d! cam2d! campixel! update_cam! rotate_cam! zoom!
        current_figure current_axis current_axis! content contents set_theme! update_theme! with_theme theme_light
        theme_dark theme_black theme_minimal theme_ggplot2 theme_latexfonts to_color to_colormap resample_cmap
        categorical_colors rich subscript superscript lift on onany to_value set_close_to! events save record
        recordframe! colorbuffer connect! deactivate_interaction! ispressed scale! hgrid! vgrid! Consume Camera3D
        PointLight DirectionalLight AmbientLight LegendEntry Stepper @lift @recipe""")
    COLOUR_NAMES
]

const PLOTS_NAMES = [
    both_forms("""
        plot plot3d scatter scatter3d path3d bar groupedbar histogram histogram2d stephist density boxplot violin pie
        heatmap contour contourf contour3d surface wireframe quiver sticks areaplot hline vline hspan vspan spy
        lineplot scatterplot xlims ylims zlims xticks yticks""")
    words("""
        title! xlabel! ylabel! zlabel! xaxis! yaxis! xflip! yflip! xgrid! ygrid! annotate! lens! twinx twiny savefig png
        gif mp4 frame Animation Shape Layout Plot attr gui current closeall default theme palette font text stroke arrow
        grid bbox gr plotly plotlyjs pyplot pythonplot pgfplotsx unicodeplots scalefontsizes mm cm pt px inch
        @layout @animate @gif @df @recipe @userplot""")
    COLOUR_NAMES
]

const PYPLOT_NAMES = words("""
    plt matplotlib figure Figure subplot subplots subplot2grid subplots_adjust tight_layout gca gcf sca cla clf close_figs
    plot plot3D plot_surface scatter scatter3D semilogx semilogy loglog errorbar fill_between bar barh hist hist2D
    boxplot pie stem imshow matshow pcolor pcolormesh contour contourf surf quiver streamplot spy colorbar clim
    set_cmap get_cmap ColorMap title suptitle xlabel ylabel zlabel xlim ylim zlim xticks yticks xscale yscale
    tick_params ticklabel_format minorticks_on axis grid legend text annotate axhline axvline axhspan axvspan hlines
    vlines twinx twiny savefig draw pause ion ioff pygui rc latexstring @L_str""")

const VOCABULARIES = Dict(
    :makie => MAKIE_NAMES, :plots => PLOTS_NAMES, :pyplot => PYPLOT_NAMES, :colours => COLOUR_NAMES,
    :Revise => [:includet],
    :DrWatson => words("@quickactivate quickactivate projectdir datadir srcdir plotsdir scriptsdir papersdir"),
)
